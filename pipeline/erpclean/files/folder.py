"""A folder of exports, or one file, as tables that hold each value as the file wrote it."""

from collections.abc import Collection
from pathlib import Path

from erpclean.config.files import FileSettings
from erpclean.config.model import Config, TableConfig
from erpclean.files.delimited import Delimited
from erpclean.files.grid import Grid, filled
from erpclean.files.names import column_names
from erpclean.files.shaping import heading, shape
from erpclean.files.shelf import Place, Shelf
from erpclean.storage.secret_columns import mask_secret_columns
from erpclean.storage.slices import SliceStore
from erpclean.storage.source import Extract, Origin, Source, UnreadableTable
from erpclean_rules.core.messages import Catalogue, Text
from erpclean_rules.engine import planning
from erpclean_rules.tables.kinds import Column
from erpclean_rules.tables.spellings import Clues, infer_spellings
from erpclean_rules.tables.table import Table
lazy from erpclean.files.parquet import parquet_columns, read_parquet

words = Catalogue(__file__)


class Folder(Source):
    def __init__(self, path: Path, config: Config, store: SliceStore) -> None:
        self.config = config
        self.store = store
        self.shelf = Shelf(path, config)
        self.uses = planning.uses(config)

    def names(self) -> list[str]:
        return list(self.shelf.tables())

    def columns(self, name: str) -> list[str]:
        """None for a file that cannot be read: `read` says why, if it is wanted."""
        settings = TableConfig().over(self.config)
        try:
            place = self.shelf.find(name, None, ())
            if _is_parquet(place):
                return parquet_columns(place.path)
            header = heading(self._grid(place, settings, only_head=True), settings).header
        except UnreadableTable:
            return []
        names, _ = column_names(header)
        return [own for own, cell in zip(names, header, strict=True) if filled([cell])]

    def read(self, name: str, options: TableConfig, only: Collection[str] | None) -> Extract:
        if options.filter or options.query:
            raise UnreadableTable(words("no-sql"))
        settings = options.over(self.config)
        wanted = [*(use.column for use in self.uses if use.table == name), *(only or ())]
        place = self.shelf.find(options.table or name, options.sheet, wanted)
        if _is_parquet(place):
            table = read_parquet(name, place.path, wanted, self.store)
            clues, notes = Clues(settings.decimal, settings.date_order), list[Text]()
        else:
            grid = self._grid(place, settings)
            table, clues, notes = shape(name, grid, settings, wanted, self.store)
        # Masked first, because a note on a number or date format quotes a value.
        table, format_notes = infer_spellings(mask_secret_columns(table, options), clues)
        notes += format_notes
        if not table.columns:
            # An empty file lacks no column in particular: what is wrong is that it has no rows.
            columns = {own: Column(own) for own in wanted or ["column_1"]}
            table = Table(name, columns, self.store.keep([], list(columns)))
        notes += self.shelf.passed_over(place)
        return Extract(table, Origin(table=options.table or name), tuple(notes))

    def _grid(self, place: Place, settings: FileSettings, only_head: bool = False) -> Grid:
        if place.sheet is None:
            return Delimited(place.path, settings, only_head)
        sheet = self.shelf.sheet(place, keep=only_head)
        sheet.decimal = settings.decimal or "."
        return sheet


def _is_parquet(place: Place) -> bool:
    return place.path.suffix.lower() == ".parquet"


def read_tables(path: Path) -> dict[str, Extract]:
    """Every table of one file or folder, in memory, for a command that has no configuration."""
    config = Config()
    folder = Folder(path, config, SliceStore(path, config.slice_rows, memory_bytes=2**62))
    return {name: folder.read(name, TableConfig(), None) for name in folder.names()}
