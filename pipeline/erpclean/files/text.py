"""A text file, packed or not: as lines for Python, and as blocks of UTF-8 for Arrow."""

import gzip
import io
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from erpclean.config.encodings import ENOUGH, encoding_of, telling_lines
from erpclean.files import limits
from erpclean.files.limits import refusal
from erpclean.files.names import file_name
from erpclean_rules.core.messages import Catalogue, Text

words = Catalogue(__file__)

_WORD = re.compile(r"\w*[^\x00-\x7f\ufeff]+\w*")
# What those words of GB18030 turn into that are valid UTF-8 too, such as 图纸.
_UNLIKELY = re.compile("[\u0250-\u038f\u0460-\u07ff]+")
_LINES_IN_A_CELL = 200


class TextFile:
    def __init__(self, path: Path, encoding: str | None, only_head: bool) -> None:
        self.path, self.label = path, file_name(path)
        self.notes: list[Text] = []
        # The last row that was read, which a refusal names.
        self.row = 0
        # The byte-order mark stays in the text, so that each byte is accounted for.
        self.encoding = (encoding or self._detect_encoding(only_head)).removesuffix("-sig")

    def _detect_encoding(self, only_head: bool) -> str:
        sample = b""
        with self._bytes() as stream:
            # ASCII lines say nothing, and a large file's first umlaut may come late.
            while len(sample) < ENOUGH and (data := stream.read(2**16) + stream.readline(2**20)):
                self._check_packing(stream)
                sample += telling_lines(data)
                if only_head and stream.tell() >= 2**20:
                    break
        encoding = encoding_of(sample)
        shown = _UNLIKELY if encoding.startswith("utf") else _WORD
        if preview := shown.search(sample[:ENOUGH].decode(encoding, "ignore")):
            facts = {"encoding": encoding, "preview": preview[0][:30]}
            self.notes.append(words("encoding-detected", file=self.label, **facts))
        return encoding

    @contextmanager
    def _bytes(self) -> Iterator[BinaryIO]:
        with limits.opening(self.label), self.path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            try:
                yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if packed else file
            except EOFError, zlib.error, gzip.BadGzipFile:
                raise refusal("broken-gzip", self.label, row=self.row) from None

    def _check_packing(self, stream: BinaryIO) -> None:
        limits.check_packing(self.label, self.path.stat().st_size, stream.tell())

    @contextmanager
    def opened(self) -> Iterator[io.TextIOWrapper]:
        # A byte that does not decode travels on as an escape, so that its row can be named.
        with (
            self._bytes() as stream,
            io.TextIOWrapper(stream, self.encoding, "surrogateescape", newline="") as text,
        ):
            try:
                yield text
            except UnicodeError:
                raise refusal("cut-text", self.label, encoding=self.encoding) from None

    def lines(self, stream: io.TextIOWrapper) -> Iterator[str]:
        while line := stream.readline(limits.LINE_CHARACTERS):
            self._check_length(line)
            yield line

    def _check_length(self, line: str) -> None:
        if len(line) >= limits.LINE_CHARACTERS:
            raise refusal("long-line", self.label, row=self.row + 1, limit=limits.LINE_CHARACTERS)

    def blocks(self, below: str, size: int) -> Generator[bytes]:
        """Whole lines, from where the text `below` ends. What did not decode is invalid UTF-8."""
        with self.opened() as text:
            stream, as_it_is = cast(BinaryIO, text.buffer), self.encoding == "utf-8"
            if as_it_is:
                stream.read(len(below.encode(errors="surrogateescape")))
            else:
                text.read(len(below))
            rest = b""
            while data := (
                stream.read(size) if as_it_is else text.read(size).encode(errors="surrogatepass")
            ):
                self._check_packing(stream)
                end = _last_row_end(data := rest + data)
                whole, rest = data[:end], data[end:]
                if whole:
                    yield whole
                elif len(rest) >= limits.LINE_CHARACTERS:
                    self._check_length(rest.decode(errors="surrogateescape"))
            if rest:
                yield rest


def _last_row_end(data: bytes) -> int:
    """The end of a late line, if possible of one that is not inside quotes."""
    ends = _line_ends(data)
    last = end = next(ends, 0)
    quotes = np.count_nonzero(np.frombuffer(data, np.uint8, end) == ord('"'))
    for earlier in islice(ends, _LINES_IN_A_CELL):
        if quotes % 2 == 0:
            break
        quotes, end = quotes - data.count(b'"', earlier, end), earlier
    return last if quotes % 2 else end


def _line_ends(data: bytes) -> Iterator[int]:
    """The last first. A final CR may be half of a CRLF."""
    mark, end = (b"\n", len(data)) if b"\n" in data else (b"\r", len(data) - 1)
    while (end := data.rfind(mark, 0, end)) >= 0:
        yield end + 1
