"""CSV and its kin, block by block: through Arrow where a block is regular, else through `csv`."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from erpclean.config.files import FileSettings
from erpclean.files import limits
from erpclean.files.grid import Grid, Row, block, filled, reach
from erpclean.files.limits import refusal
from erpclean.files.margins import FOOTER_ROWS
from erpclean.files.separators import delimiter_of, is_spaced
from erpclean.files.text import TextFile
from erpclean.storage.slices import in_advance
from erpclean_rules.tables.stored import TEXT, unchunked

# Small enough for the processor's cache, unless each of many columns would get only a few cells.
BLOCK_BYTES = 950_000
_BLOCK_COLUMNS = 16
_SAMPLE = 16_000
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\udc80-\udcff]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_MARKUP = re.compile(r"\s*(<(!doctype|html|\?xml|table|meta|head|style)|MIME-Version)", re.I)
# What Excel does not show: a byte-order mark, and a first line that names the separator.
_PREAMBLE = re.compile(r'\ufeff*("?sep=(?P<delimiter>[!#-~ \t])"?[,;\t]*(\r\n?|\n))?', re.I)


class Delimited(Grid):
    def __init__(self, path: Path, settings: FileSettings, only_head: bool = False) -> None:
        self.file = TextFile(path, settings.encoding, only_head)
        super().__init__(self.file.label)
        self.notes += self.file.notes
        self.quoted = settings.quoted is not False
        with self.file.opened() as stream:
            start = stream.read(_SAMPLE)
        preamble = _PREAMBLE.match(start)
        assert preamble
        self.preamble, start = preamble[0], start[preamble.end() :]
        if len(_NOT_TEXT.findall(start)) > max(len(start) / 10, 3) and not settings.encoding:
            raise refusal("binary", self.label)
        if _MARKUP.match(start):
            raise refusal("markup", self.label)
        declared = settings.delimiter or preamble["delimiter"]
        usual = "\t" if ".tsv" in path.name.lower() else ","
        self.delimiter = declared or delimiter_of(start) or usual
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
        self.spaced = is_spaced(start, self.delimiter)

    def _records(self, lines: Iterator[str]) -> Iterator[list[str]]:
        reader = csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=True,
        )
        try:
            for cells in reader:
                self.file.row += 1
                if cells:
                    self._check(cells)
                yield cells
        except csv.Error:
            raise refusal("open-quote", self.label, row=self.file.row + 1) from None

    def _check(self, cells: list[str]) -> None:
        whole = "".join(cells)
        if not whole.isascii() and _UNDECODED.search(whole):
            raise refusal("undecodable", self.label, row=self.file.row, encoding=self.file.encoding)
        if len(whole) > limits.CELL_CHARACTERS and max(map(len, cells)) > limits.CELL_CHARACTERS:
            raise refusal("long-cell", self.label, row=self.file.row, limit=limits.CELL_CHARACTERS)
        if len(cells) > limits.COLUMNS:
            del cells[reach(cells) :]
            limits.check_columns(self.label, self.file.row, len(cells))

    def head(self, rows: int) -> list[Row]:
        return self._top(rows)[0]

    def _top(self, rows: int) -> tuple[list[Row], str]:
        """The first rows, and the text that they take."""
        self.file.row = 0
        taken = [self.preamble]

        def noted(lines: Iterator[str]) -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line

        with self.file.opened() as stream:
            stream.read(len(self.preamble))
            top: list[Row] = list(islice(self._records(noted(self.file.lines(stream))), rows))
        return top, "".join(taken)

    def blocks(self, header: Row, after: int) -> Iterator[pa.RecordBatch]:
        # Some programs end each row with a separator but not the header, and some the reverse.
        span = max(reach(header), len(self.head(after + 1)[-1]))
        size = BLOCK_BYTES * min(-(-span // _BLOCK_COLUMNS), 8)
        with closing(self.file.blocks(self._top(after)[1], size)) as blocks:
            # Each is parsed as if a row began with it. Where none does, `_irregular` takes it over.
            parsed = in_advance(lambda own: (own, self._regular(own, span, len(header))), blocks)
            for data, columns in parsed:
                if not data.lstrip(b"\r\n"):
                    self.file.row += len(data) - data.count(b"\r\n")
                elif columns is None:
                    yield self._irregular(data, (later for later, _ in parsed), header)
                else:
                    first, self.file.row = self.file.row + 1, self.file.row + len(columns[0])
                    yield block(columns, np.arange(first, self.file.row + 1))

    def _regular(self, data: bytes, span: int, width: int) -> list[pa.Array] | None:
        """The block's columns, unless it holds anything that Arrow would misread or not explain."""
        # Arrow would drop a byte-order mark that is part of a cell.
        if self.spaced or data.startswith(codecs.BOM_UTF8):
            return None
        # It would fill each empty line out to the whole width.
        if span > 8 and _line_ends(data) * span > 4 * len(data):
            return None
        if self.quoted and b'"' in data and not _is_well_quoted(data, self.delimiter):
            return None
        try:
            read = pyarrow.csv.read_csv(
                pa.py_buffer(data),
                pyarrow.csv.ReadOptions(
                    column_names=[*map(str, range(span))],
                    block_size=len(data) + 1,
                    use_threads=False,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter,
                    quote_char='"' if self.quoted else False,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    default_column_type=TEXT, null_values=[""], strings_can_be_null=True
                ),
            )
        except pa.ArrowInvalid:
            return None
        columns = [unchunked(column) for column in read.columns]
        large = (column for column in columns if column.nbytes > limits.CELL_CHARACTERS)
        if any(_longest(column) > limits.CELL_CHARACTERS for column in large):
            return None
        if any(column.null_count < len(column) for column in columns[width:]):
            return None
        return columns[:width] + [pa.nulls(len(read), TEXT)] * (width - span)

    def _irregular(self, data: bytes, later: Iterator[bytes], header: Row) -> pa.RecordBatch:
        width, named = len(header), reach(header)
        waiting = _lines_of(data)

        def lines() -> Iterator[str]:
            # A quoted cell may run on past the end of the block.
            while waiting:
                yield waiting.popleft()
                if not waiting:
                    waiting.extend(_lines_of(next(later, b"")))

        kept, numbers = [], []
        for cells in self._records(lines()):
            if len(cells) != width and filled(cells):
                if len(cells) < named:
                    self.short[self.file.row] = len(cells)
                if reach(cells) > width or len(self.short) > FOOTER_ROWS:
                    row, count = next(iter(self.short.items()), (self.file.row, len(cells)))
                    raise refusal("ragged", self.label, row=row, count=count, width=named)
                cells = (cells + [""] * width)[:width]
            if len(cells) == width:
                kept.append(cells)
                numbers.append(self.file.row)
            if not waiting:
                break
        columns = zip(*kept, strict=True) if kept else [()] * width
        return block([pa.array([cell or None for cell in c], TEXT) for c in columns], numbers)


def _longest(column: pa.Array) -> int:
    return int(pc.max(pc.binary_length(column)).as_py() or 0)


def _line_ends(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    return int(np.count_nonzero((codes == ord("\n")) | (codes == ord("\r"))))


def _lines_of(data: bytes) -> deque[str]:
    return deque(io.StringIO(data.decode(errors="surrogateescape"), newline=""))


def _is_well_quoted(data: bytes, delimiter: str) -> bool:
    """Each quote that opens a cell closes it. After one that does not, Arrow swallows rows."""
    ends = rf"\x{ord(delimiter):02x}\r\n"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{ends}][^{ends}]*)?'
    edges = pa.py_buffer(np.array([0, len(data)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, edges, pa.py_buffer(data)])
    return bool(pc.match_substring_regex(whole, rf"\A{cell}(?:[{ends}]{cell})*\z")[0].as_py())
