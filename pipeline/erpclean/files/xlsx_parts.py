"""What calamine does not tell of an .xlsx file: its size, and which numbers show as 007.

It does tell which cells are merged, but parses the whole sheet a second time to do so.
"""

import io
import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from erpclean.files import limits

# A cell that holds something, with its attributes.
_CELL = rb"<(?:\w+:)?c\s%s([^>]*[^/>])>(?!</)"
_PLACE = re.compile(rb'\br="([A-Z]{1,3})(\d{1,7})"')
_STYLE = re.compile(rb'\bs="(\d+)"')
_MERGE = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})")
_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')

# By row and column, from 0: the digits that a cell's format fills out with zeros.
Padding = dict[int, dict[int, int]]
# From 0: a merged cell's column, first row and last row.
Merge = tuple[int, int, int]


class XlsxParts:
    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self.archive = ZipFile(io.BytesIO(data))
        unpacked = sum(part.file_size for part in self.archive.infolist())
        limits.check_packing(file, len(data), unpacked)
        if unpacked > limits.WORKBOOK_BYTES:
            raise limits.refusal("large-workbook", file, limit=limits.WORKBOOK_BYTES // 2**30)

    def _xml(self, name: str) -> ElementTree.Element:
        absent = name not in self.archive.namelist()
        return ElementTree.fromstring(b"<none/>" if absent else self.archive.read(name))

    def part(self, sheet: str) -> str | None:
        sheets = self._xml("xl/workbook.xml").iterfind(".//{*}sheet")
        ids = [
            v for s in sheets if s.get("name") == sheet for k, v in s.items() if k.endswith("}id")
        ]
        for link in self._xml("xl/_rels/workbook.xml.rels"):
            if link.get("Id") in ids:
                return posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:]
        return None

    def _rows(self, part: str) -> Iterator[bytes]:
        """The sheet's XML, some whole rows at a time, and then what follows the rows."""
        rest = b""
        with self.archive.open(part) as stream:
            while chunk := stream.read(2**20):
                end = (rest := rest + chunk).rfind(b"row>") + 1
                yield rest[:end]
                rest = rest[end:]
        yield rest

    def _cells(self, part: str, holding: bytes = b"") -> Iterator[tuple[int, int, bytes]]:
        cell = re.compile(_CELL % holding)
        for rows in self._rows(part):
            for attributes in cell.findall(rows):
                if place := _PLACE.search(attributes):
                    yield int(place[2]) - 1, _column(place[1]), attributes

    def merges(self, part: str) -> list[Merge]:
        holding = (xml for xml in self._rows(part) if b"mergeCell" in xml)
        found = (merge for xml in holding for merge in _MERGE.findall(xml))
        return [(_column(left), int(top) - 1, int(end) - 1) for left, top, end in found]

    def _area(self, part: str) -> int:
        """Of all its cells, with those that have nothing but a format."""
        with self.archive.open(part) as stream:
            if stated := _DIMENSION.search(stream.read(4096)):
                return (_column(stated[1]) + 1) * int(stated[2])
        # A sheet that was written as a stream states none. Each row's last cell tells.
        rows = (row for xml in self._rows(part) for row in xml.split(b"row>"))
        letters, height = {b"A"}, 0
        for place in filter(None, (_PLACE.search(row, row.rfind(b' r="')) for row in rows)):
            letters.add(place[1])
            height = max(height, int(place[2]))
        return (max(map(_column, letters)) + 1) * height

    def refuse_sparse(self, part: str, label: str) -> None:
        """One stray cell, far from the table, would have gigabytes of empty ones held in memory."""
        most = max(limits.SPARSE_CELLS, self.archive.getinfo(part).file_size)
        if self._area(part) <= most:
            return
        width = 0
        for row, column, _ in self._cells(part):
            width = max(width, column + 1)
            if (row + 1) * width > most:
                raise limits.refusal("stray-cell", label, row=row + 1, column=width)

    def padding(self, part: str) -> Padding:
        styles = self._xml("xl/styles.xml")
        codes = {
            f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind(".//{*}numFmt")
        }
        digits = {
            str(number).encode(): len(code)
            for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
            if re.fullmatch("0{2,30}", code := codes.get(style.get("numFmtId"), ""))
        }
        padding: Padding = {}
        if digits:
            styled = rb'(?=[^>]*\bs="(?:%s)")' % b"|".join(digits)
            for row, column, attributes in self._cells(part, styled):
                if style := _STYLE.search(attributes):
                    padding.setdefault(row, {})[column] = digits[style[1]]
        return padding


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1
