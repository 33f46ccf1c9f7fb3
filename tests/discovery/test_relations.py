"""Each kind of relation is learned from clean tables, and then names a wrong cell and its value."""

import calendar
import random
import re
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

import erpclean
from support import found

pytestmark = pytest.mark.filterwarnings("error")
START = date(2024, 1, 1)


def table(rows, columns):
    return pd.DataFrame(rows, columns=columns.split(), dtype=object).map(str)


def judged(tables):
    run = erpclean.check(tables, {"layout": "none"})
    return found(run, "table", "column", "proposed")


def assert_mended(tables, name, row, column, wrong):
    """Quiet as they are; and with that cell wrong, one finding, which puts it right."""
    assert judged(tables) == []
    right = tables[name].at[row, column]
    tables[name].at[row, column] = wrong(right) if callable(wrong) else wrong
    assert tables[name].at[row, column] != right
    assert judged(tables) == [(str(row + 2), name, column, right.removesuffix(".0"))]


def swapped(value):
    return value[1] + value[0] + value[2:]


def cents(value):
    return round(value + 1e-9, 2)


@pytest.mark.parametrize(
    "formula",
    [
        lambda a, b, c, d: a * b / c,
        lambda a, b, c, d: 100 * c * b / a,
        lambda a, b, c, d: (a - b) * c,
        lambda a, b, c, d: (a * b + d) / 60,
        lambda a, b, c, d: 1.13 * a * b,
        lambda a, b, c, d: 12.5 + 0.4 * a,
        lambda a, b, c, d: 48 * c + b,
        lambda a, b, c, d: b + 36 * a,
        lambda a, b, c, d: a + b - c + d,
    ],
)
@pytest.mark.parametrize("wrong", ["", "TBD"])
def test_a_formula_gives_a_missing_result(formula, wrong):
    draw = random.Random(1)
    rows = [
        (
            draw.randint(5, 900),
            draw.randint(100, 9000) / 100,
            draw.randint(2, 40),
            draw.randint(1, 90),
        )
        for _ in range(200)
    ]
    frame = table([(*row, cents(formula(*row))) for row in rows], "a b c d result")

    assert_mended({"t": frame}, "t", 7, "result", wrong)


def test_a_blank_counts_as_zero_where_that_makes_the_rows_add_up():
    draw = random.Random(1)
    rows = [(draw.randint(120, 980), draw.choice([0, 0, 3, 5, 11, 17])) for _ in range(200)]
    frame = table([(good + bad, good, bad or "") for good, bad in rows], "made good scrap")

    assert_mended({"t": frame}, "t", frame.index[frame["scrap"] == ""][0], "made", "")


def test_open_orders_are_outside_a_relation_that_the_others_keep():
    draw = random.Random(1)
    rows = [(draw.randint(11, 500), draw.random() < 0.7) for _ in range(400)]
    frame = table([(count, count * done) for count, done in rows], "quantity completed")
    closed, still_open = (
        frame.index[(frame["completed"] == "0") == own][3] for own in (False, True)
    )

    assert_mended({"t": frame.copy()}, "t", closed, "quantity", "TBD")
    frame.at[still_open, "quantity"] = "TBD"
    assert judged({"t": frame}) == [(str(still_open + 2), "t", "quantity", None)]


@pytest.mark.parametrize(("right", "typed"), [("270", "27O"), ("110.5", "1l0.5"), ("1.5", "1。5")])
def test_a_number_is_read_through_what_was_typed_for_its_digits(right, typed):
    frame = table([[right], *([n * 7.5] for n in range(1, 60))], "weight")

    assert_mended({"t": frame}, "t", 0, "weight", typed)


def month_end(day, months):
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, calendar.monthrange(year, month + 1)[1])


@pytest.mark.parametrize(
    "due",
    [
        lambda day, n: np.busday_offset(day, 7),
        lambda day, n: day + timedelta(weeks=n),
        lambda day, n: (pd.Timestamp(day) + pd.DateOffset(months=6 * n)).date(),
        lambda day, n: day.replace(year=day.year + n),
        month_end,
    ],
)
def test_a_term_may_run_in_working_days_weeks_months_or_years(due):
    draw = random.Random(1)
    days = [START + timedelta(draw.randint(61, 1400)) for _ in range(300)]
    rows = [(day, draw.randint(1, 3)) for day in days if day.weekday() < 5]
    frame = table([(day, n, due(day, n)) for day, n in rows], "issued term due")

    assert_mended({"t": frame}, "t", 5, "due", "")


def test_hours_are_the_time_between_start_and_end():
    draw = random.Random(1)
    starts = [
        datetime(2024, 1, 1) + timedelta(minutes=15 * draw.randrange(40_000)) for _ in range(200)
    ]
    rows = [(start, draw.randint(4, 40) / 4) for start in starts]
    frame = table([(start, start + timedelta(hours=n), n) for start, n in rows], "start end hours")

    assert_mended({"t": frame}, "t", 5, "hours", "?")


def test_a_date_of_eight_digits_is_proposed_as_it_is_written():
    draw = random.Random(1)
    days = [START + timedelta(draw.randrange(700)) for _ in range(200)]
    rows = [(f"{d:%Y%m%d}", f"{d + timedelta(draw.randint(2, 9)):%Y%m%d}") for d in days]
    frame = table(rows, "sent returned")

    assert_mended({"t": frame}, "t", 5, "returned", lambda value: "2042" + value[4:])


@pytest.fixture
def vouchers():
    draw, rows = random.Random(1), []
    for number in range(300):
        day = START + timedelta(draw.randrange(600))
        colour, length = draw.choice(["Black", "White", "Signal Red"]), draw.randint(120, 900)
        name = f"{draw.choice(['Rail', 'Tube', 'Strip'])} {colour} {length}"
        lot = f"B{day:%y%m%d}-{number % 90 + 10}"
        rows.append(
            (number + 4001, f"SO{number + 4001:06}", day, f"{day:%Y-%m}", lot, name, colour, length)
        )
    return {"t": table(rows, "id number booked period lot name colour length")}


@pytest.mark.parametrize(
    ("column", "wrong"),
    [
        ("number", "SO00400"),
        ("number", "SO004070"),
        ("period", "2024-01"),
        ("booked", ""),
        ("colour", ""),
        ("length", swapped),
    ],
)
def test_what_stands_inside_another_cell_is_a_witness(vouchers, column, wrong):
    assert_mended(vouchers, "t", 6, column, wrong)


@pytest.fixture
def prices():
    """Each item's price changes twice."""
    draw, rows = random.Random(1), []
    steps = {f"IT-{n}": [cents(draw.uniform(10, 900)) for _ in range(3)] for n in range(10, 30)}
    for day in range(900):
        item = draw.choice(list(steps))
        rows.append((START + timedelta(day), item, steps[item][day // 300]))
    return {"t": table(rows, "day item price")}


@pytest.mark.parametrize(("row", "wrong"), [(450, ""), (450, "77.7"), (899, swapped)])
def test_a_price_stands_until_it_is_changed(prices, row, wrong):
    assert_mended(prices, "t", row, "price", wrong)


def test_a_new_price_on_the_last_line_is_no_mistake(prices):
    prices["t"].at[899, "price"] = str(cents(float(prices["t"].at[899, "price"]) * 1.07))

    assert judged(prices) == []


def test_each_item_may_keep_a_weight_that_no_column_holds():
    draw = random.Random(1)
    each = {f"IT-{n}": draw.randint(200, 9000) / 1000 for n in range(10, 50)}
    rows = [(draw.choice(list(each)), draw.randint(3, 400)) for _ in range(600)]
    frame = table([(item, n, round(n * each[item], 3)) for item, n in rows], "item count weight")

    assert_mended({"t": frame}, "t", 3, "weight", "")


@pytest.fixture
def stores():
    """A ledger whose quantities have no sign, and the stock that it leaves in each store."""
    draw, left, rows = random.Random(1), {}, []
    for number in range(900):
        place, count = (
            (f"IT-{draw.randint(10, 24)}", draw.choice(["MAIN", "DOCK"])),
            draw.randint(12, 90),
        )
        kind = (
            "receipt" if left.get(place, 0) < count else draw.choice(["issue", "issue", "receipt"])
        )
        left[place] = left.get(place, 0) + (count if kind == "receipt" else -count)
        rows.append((number + 1, *place, kind, count, left[place]))
    return {
        "moves": table(rows, "entry item store kind count balance"),
        "stock": table([(*place, count) for place, count in left.items()], "item store on_hand"),
    }


@pytest.mark.parametrize(
    ("name", "row", "column", "wrong"),
    [
        ("moves", 400, "count", ""),
        ("moves", 400, "balance", "7"),
        ("moves", 400, "kind", lambda kind: "issue" if kind == "receipt" else "receipt"),
        ("stock", 4, "on_hand", "N/A"),
    ],
)
def test_a_ledger_may_say_in_or_out_in_a_column(stores, name, row, column, wrong):
    assert_mended(stores, name, row, column, wrong)


@pytest.mark.parametrize("column", ["opening", "closing"])
def test_a_period_opens_with_what_the_last_closed_with(column):
    draw, rows = random.Random(1), []
    for item in range(10, 50):
        left = draw.randint(2000, 5000)
        for month in range(1, 7):
            came, went = draw.randint(100, 400), draw.randint(100, 400)
            rows.append(
                (f"2025-{month:02}", f"IT-{item}", left, came, went, left := left + came - went)
            )
    frame = table(rows, "period item opening received issued closing")

    assert_mended({"t": frame}, "t", 8, column, lambda value: str(int(value) + 13))


@pytest.fixture
def buying():
    """Orders cite a price list by item and supplier; a history cites two tables by a type."""
    draw = random.Random(1)
    items = [(f"IT-{1000 + 7 * n}", f"Part {n}", draw.randint(100, 900) / 100) for n in range(60)]
    offers = {(i[0], f"V{s}0"): draw.randint(1000, 90_000) / 100 for i in items for s in (1, 2, 3)}
    orders, lines, jobs, history = [], [], [], []
    for number in range(1, 151):
        supplier, weight = draw.choice(["V10", "V20", "V30"]), 0
        for line, (item, name, kg) in enumerate(draw.sample(items, draw.randint(2, 4)), 1):
            count = draw.randint(12, 90)
            weight += count * kg
            lines.append((number, line, item, name, count, offers[item, supplier]))
            history.append(("P", number, item, count))
        orders.append((number, supplier, line, cents(weight)))
        made, batch = draw.choice(items)[0], draw.randint(102, 900)
        jobs.append((number, made, batch))
        history.append(("W", number, made, batch))
    return {
        "items": table(items, "item name kg"),
        "suppliers": table([(f"V{s}0", f"Firm {s}") for s in (1, 2, 3)], "supplier firm"),
        "offers": table([(*key, price) for key, price in offers.items()], "item supplier price"),
        "orders": table(orders, "order_no supplier lines weight"),
        "lines": table(lines, "order_no line item name count price"),
        "jobs": table(jobs, "job_no item batch"),
        "history": table(history, "type document_no item moved"),
    }


@pytest.mark.parametrize(
    ("name", "row", "column", "wrong"),
    [
        ("lines", 40, "price", "12.5"),
        ("lines", 40, "item", "IT-1007"),
        ("orders", 9, "supplier", lambda supplier: "V10" if supplier != "V10" else "V20"),
        ("orders", 9, "weight", ""),
        ("offers", 4, "price", "0.77"),
        ("items", 5, "name", "Prat 5"),
        ("items", 5, "item", "IT-1053"),
        ("history", 0, "moved", "5"),
    ],
)
def test_a_mistake_that_shows_in_linked_tables_is_blamed_once(buying, name, row, column, wrong):
    assert_mended(buying, name, row, column, wrong)


def test_a_type_column_says_which_table_a_number_cites(buying):
    history = buying["history"]

    assert_mended(buying, "history", history.index[history["type"] == "W"][4], "moved", "")


def test_mistyped_types_do_not_hide_the_table_that_a_type_cites(buying):
    history = buying["history"]
    history.loc[500:507, "type"] = list("pwABCDEF")
    row = history.index[history["type"] == "W"][4]
    right, history.at[row, "moved"] = history.at[row, "moved"], ""

    assert (str(row + 2), "history", "moved", right) in judged(buying)


def test_a_missing_item_is_not_taken_for_an_unused_one_with_the_next_number(buying):
    buying["items"].at[5, "item"] = "IT-1036"

    assert "items" not in {name for _, name, *_ in judged(buying)}


def test_a_line_number_that_repeats_in_its_document_is_found(buying):
    lines = buying["lines"].drop(columns="price")
    lines.at[1, "line"] = "1"

    assert judged({"lines": lines}) == [("2", "lines", "line", None), ("3", "lines", "line", None)]


def test_a_flag_follows_from_whether_an_amount_is_zero():
    draw = random.Random(1)
    prices = [draw.randint(100, 9000) / 100 * (draw.random() < 0.9) for _ in range(600)]
    frame = table([(price, "no" if price else "yes") for price in prices], "price gift")

    assert_mended({"t": frame}, "t", frame.index[frame["gift"] == "no"][0], "gift", "yes")


@pytest.fixture
def journal():
    draw, rows = random.Random(1), []
    for number in range(1, 120):
        debits = [draw.randint(12_000, 98_000) / 100 for _ in range(draw.randint(2, 3))]
        total = cents(sum(debits))
        rows += [(f"JV{number}", debit, "") for debit in debits] + [(f"JV{number}", "", total)]
    return table(rows, "voucher debit credit")


@pytest.mark.parametrize("wrong", ["", lambda value: f"{float(value) * 100:.0f}"])
def test_a_vouchers_debits_equal_its_credits(journal, wrong):
    assert_mended({"t": journal}, "t", 0, "debit", wrong)


@pytest.mark.parametrize("repeated", [False, True])
def test_lines_add_up_to_100_or_to_a_total_that_each_repeats(repeated):
    draw, rows = random.Random(1), []
    for number in range(80):
        parts = [draw.randint(105, 290) / 10 for _ in range(3)]
        parts.append(cents(draw.uniform(1, 90) if repeated else 100 - sum(parts)))
        rows += [(f"R-{number:03}", part, cents(sum(parts))) for part in parts]

    assert_mended({"t": table(rows, "recipe part total")}, "t", 9, "part", "?")


def test_numbers_without_leading_zeros_are_in_order_of_time_too():
    rows = [(f"GR{number}", START + timedelta(number // 3)) for number in range(1, 1500)]

    assert_mended({"t": table(rows, "receipt day")}, "t", 99, "day", lambda day: "2025" + day[4:])


def test_lines_in_lower_case_do_not_rename_an_unused_item_with_a_like_code(buying):
    buying["items"].loc[60] = ["IT-103S", "Part 60", "1.5"]
    rows = buying["lines"].index[buying["lines"]["item"] == "IT-1035"][:2]
    buying["lines"].loc[rows, "item"] = "it-1035"

    assert [own for own in judged(buying) if own[-1] == "it-1035"] == []
    assert {own for own in judged(buying) if own[1] == "lines"} == {
        (str(row + 2), "lines", "item", "IT-1035") for row in rows
    }


def test_a_separator_is_mended_though_many_codes_have_shapes_of_their_own():
    odd = [f"{'X' * letters}{'7' * digits}" for letters in (1, 3, 4, 5) for digits in (1, 2, 3, 5)]
    frame = pd.DataFrame({"code": [*(f"HJ-{1000 + 7 * n}" for n in range(300)), *odd]})

    assert_mended({"t": frame}, "t", 4, "code", lambda code: code.replace("-", "_"))


def test_a_wrong_pick_is_explained_by_the_relation_and_not_by_another_cells_value(buying):
    buying["lines"].at[40, "item"] = "IT-1007"

    ((_, column, message),) = found(erpclean.check(buying, {"layout": "none"}), "column", "message")

    assert column == "item"
    assert re.search(r"but \S+ = \S+ in \d+ of \d+ rows", message)


@pytest.mark.parametrize(("sides", "flagged"), [([-1], range(4)), ([-1, 1], range(36, 49))])
def test_rows_that_all_fall_short_are_meant_but_not_those_that_err_both_ways(sides, flagged):
    draw, rows = random.Random(3), []
    odd = draw.sample(range(4000), 48)
    for number in range(4000):
        ordered, scrap = draw.randint(4000, 9000), draw.randint(1, 40)
        off = draw.choice(sides) * draw.randint(123, 1999) * (number in odd)
        rows.append((ordered, ordered - scrap + off, scrap))

    assert len(judged({"orders": table(rows, "ordered good scrap")})) in flagged
