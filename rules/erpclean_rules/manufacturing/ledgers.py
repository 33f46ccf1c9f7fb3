"""Stock balances beside the totals of a ledger, and the rows that only name the wrong place."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from erpclean_rules.manufacturing.plant import Plant
from erpclean_rules.manufacturing.records import Records, key
from erpclean_rules.tables.lookup import Codes, Lookup, Numbers, arrow, groups, index_in, total
from erpclean_rules.tables.stored import Mask, Positions

PLACE = ("site", "location", "lot")
# Less than this is what rounding leaves behind.
DUST = 1e-3


class Ledger:
    """One field of the stock against a role's rows, over the places that both can tell apart.

    `signs` says whether each row adds its quantity, takes it away or does not count.
    """

    def __init__(
        self, plant: Plant, field: str, role: str, signs: Callable[[Records], Numbers]
    ) -> None:
        self.plant, self.role, self.signs = plant, role, signs
        self.stock = stock = plant.whole("stock")
        self.fields = [name for name in PLACE if stock.has(name) and plant.has(role, name)]
        self.keys = self.key(stock)
        self._lookup, self._ids = Lookup(arrow(self.keys)), np.append(groups(self.keys), -1)
        ids = self._ids[:-1]
        sums, unsure = np.zeros(len(stock) + 1), np.zeros(len(stock) + 1, dtype=bool)
        # For each item, what the ledger has at places without a balance.
        self._astray = np.zeros(len(stock) + 1)
        blanks = np.zeros(len(stock) + 1)
        tables, self.partial = set(), False
        for rows in plant.slices(role):
            at, amount = self.places(rows), self._amounts(rows)
            np.add.at(sums, at, amount)
            unsure[at[rows.unreadable("quantity")]] = True
            np.add.at(blanks, at[self.blank(rows)], 1)
            if (at < 0).any():
                np.add.at(self._astray, self._items(rows, at < 0), amount[at < 0])
            tables.add(rows.name)
            self.partial |= rows.partial
        self.name = ", ".join(sorted(tables))
        opening = total(ids, stock.number("opening")) if role == "movement" else 0
        self.right, self.held = (sums[ids] + opening).round(6), total(ids, stock.number(field))
        self.alone: Mask = total(ids, np.ones(len(ids))) == 1
        unread = stock.unreadable(field) | (stock.unreadable("opening") & (role == "movement"))
        self.wrong: Mask = (np.abs(self.held - self.right) > DUST) & ~stock.yes("virtual")
        self.wrong &= stock.mapped(field) & ~unsure[ids] & (total(ids, unread) == 0)
        # For each place, what its one row without a quantity should add.
        self.unwritten = np.full(len(stock) + 1, np.nan)
        one_blank = self.wrong & (blanks[ids] == 1)
        self.unwritten[ids[one_blank]] = (self.held - self.right).round(6)[one_blank]
        self.wrong &= ~one_blank

    def key(self, rows: Records) -> Codes:
        return key(self.plant.items.meant(rows), *map(rows.code, self.fields))

    def blank(self, rows: Records) -> Mask:
        return np.asarray(np.isnan(rows.number("quantity")) & (self.signs(rows) != 0))

    def _amounts(self, rows: Records) -> Numbers:
        return rows.number("quantity", 0) * self.signs(rows)

    def _items(self, rows: Records, chosen: Mask | slice = slice(None)) -> Positions:
        """Each row's item, as the offset of its first balance."""
        meant = self.plant.items.meant
        return index_in(meant(rows)[chosen], meant(self.stock))

    def places(self, rows: Records) -> Positions:
        return np.asarray(self._ids[self._lookup.first(arrow(self.key(rows)))])

    def misplaced(self, confirmed: bool) -> pd.DataFrame:
        """Places that would mend a balance by being one with it, and so were mistyped.

        Gives for each `key` its `balance` row, the place meant, and whether the balance `moves`.
        If the balances' places are `confirmed` by other data, only the ledger's can be wrong.
        """
        items = self._items(self.stock) if self.wrong.any() else self._ids[:-1]
        gaps = pd.DataFrame({"item": items, "gap": self.held - self.right, "place": self._ids[:-1]})
        gaps = gaps[self.wrong & (items >= 0)].drop_duplicates("place")
        lacking = gaps.groupby("item")["gap"].transform("sum") - self._astray[gaps["item"]]
        gaps = gaps[lacking.abs() <= DUST].rename_axis("balance").reset_index()
        # Where most differ, the two tables name their places differently.
        if not self.fields or gaps.empty or len(gaps) > max(len(self.stock) / 4, 1):
            return pd.DataFrame(columns=["balance", "key", "moves", *self.fields])
        rows = pd.concat(self._rows_of(gaps["item"].to_numpy()))
        booked, strays = rows[rows["place"] >= 0], rows[rows["place"] < 0]
        # The other half of a transfer shows that the place was meant.
        halves = strays.assign(amount=-strays["amount"]).merge(booked, on=["item", "amount"])
        transfers = strays["key"].isin(halves["key_x"]) & self._is_stocked(strays)
        facts = {name: (name, "first") for name in ("item", *self.fields)}
        totals = {"amount": ("amount", "sum"), "rows": ("amount", "size")}
        strays = strays[~transfers].groupby("key", as_index=False).agg(**facts, **totals)
        pairs = strays[strays["amount"].abs() > DUST].merge(gaps, on="item")
        one_balance = ~pairs["key"].duplicated(keep=False)
        pairs = pairs[one_balance | ((pairs["amount"] - pairs["gap"]).abs() <= DUST)]
        pairs = pairs.drop_duplicates("key", keep=False)
        left = pairs["gap"] - pairs.groupby("balance")["amount"].transform("sum")
        pairs = pairs.assign(
            backing=np.inf if confirmed else pairs["place"].map(booked["place"].value_counts())
        )
        return self._with_places_meant(pairs[left.abs() <= DUST])

    def _is_stocked(self, rows: pd.DataFrame) -> Mask:
        """At a site and location that some balance has."""
        known = [rows[n].isin(self.stock.code(n).unique()) for n in self.fields if n != "lot"]
        return np.asarray(np.logical_and.reduce(known, initial=True))

    def _rows_of(self, items: Positions) -> Iterator[pd.DataFrame]:
        for rows in self.plant.slices(self.role):
            ids = self._items(rows)
            facts = {"item": ids, "key": self.key(rows), "place": self.places(rows)}
            facts |= {name: rows.code(name) for name in self.fields}
            yield pd.DataFrame(facts | {"amount": self._amounts(rows)})[np.isin(ids, items)]

    def _with_places_meant(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The place that the most rows name is the one meant."""
        balances = pairs.drop_duplicates("balance")
        at = balances["balance"].to_numpy()
        own = pd.DataFrame({name: self.stock.code(name).array[at] for name in self.fields})
        rows = balances["backing"].fillna(0).to_numpy() + 1
        own = own.assign(balance=at, key=self.keys.array[at], rows=rows)
        places = pd.concat([pairs[own.columns], own], ignore_index=True)
        # Of two places that one row each names, the one without a blank was meant.
        places["blanks"] = places[self.fields].isna().sum(axis=1)
        ranked = places.sort_values(["rows", "blanks"], ascending=[False, True], kind="stable")
        meant = ranked.drop_duplicates("balance")
        meant = meant[["balance", *self.fields]].assign(moves=meant.index < len(pairs))
        return places[["balance", "key"]].merge(meant, on="balance")
