import random
from datetime import date, timedelta

import pandas as pd
import pytest


@pytest.fixture
def shop():
    """Items, orders and their lines, as exported files would hold them: text, with no keys."""
    draw = random.Random(1)
    items = [
        {
            "item": f"IT-{1000 + 7 * number}",
            "family": ["Fasteners", "Castings", "Bearings"][number % 3],
            "unit": ["PC", "KG", "SET", "BOX"][number % 4],
            "lead_time": draw.randint(3, 30),
        }
        for number in range(60)
    ]
    cost = {item["item"]: draw.uniform(2, 900) for item in items}
    orders, lines = [], []
    for number in range(150):
        ordered, total = date(2024, 1, 1) + timedelta(5 * number), 0
        for item in draw.sample(items, 4):
            quantity = draw.choice([1, 2, 3, 5, 8, 12, 20, 35, 60])
            price = round(cost[item["item"]] * draw.uniform(0.95, 1.05), 2)
            total += round(quantity * price, 2)
            lines.append(
                {
                    "line": len(lines) + 1,
                    "order_no": 5001 + number,
                    "item": item["item"],
                    "unit": item["unit"],
                    "quantity": quantity,
                    "price": price,
                    "amount": round(quantity * price, 2),
                    "due": ordered + timedelta(item["lead_time"]),
                    "ordered": ordered,
                }
            )
        orders.append(
            {
                "order_no": 5001 + number,
                "ordered": ordered,
                "pay_by": ordered + timedelta(30),
                "total": round(total, 2),
                "tax": round(total * 0.13, 2),
                "status": draw.choice(["released", "closed", "closed"]),
            }
        )
    tables = {"items": items, "orders": orders, "lines": lines}
    return {name: pd.DataFrame(rows).astype(str) for name, rows in tables.items()}
