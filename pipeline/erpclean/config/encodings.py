"""The encoding of a file that does not state one."""

import io
import re

lazy import chardet

# Among all encodings, a short GB18030 file is as likely to be taken for Korean or Thai.
_USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
# More bytes would only let one damaged character, far down, spoil the verdict on the rest.
ENOUGH = 2_000
_NOT_ASCII = re.compile(rb"[\x00\x80-\xff]")
_ASCII = bytes(range(128))
# A word, and the byte after it, which is missing where the sample ends within a character.
_WORD = re.compile(rb"([A-Za-z]*[\x80-\xff][0-9@-\xff]*)(.?)", re.S)


def telling_lines(data: bytes) -> bytes:
    """The lines that are not plain ASCII, which says nothing and would drown out what does."""
    if data.isascii() and b"\0" not in data:
        return b""
    return b"".join(filter(_NOT_ASCII.search, io.BytesIO(data)))


def encoding_of(sample: bytes) -> str:
    if not sample:
        return "utf-8"
    found = chardet.detect(
        _without_repeats(sample[:ENOUGH]),
        include_encodings=_USUAL,
        compat_names=False,
        no_match_encoding="utf-8",
    )
    return found["encoding"] or "utf-8"


def _without_repeats(sample: bytes) -> bytes:
    """chardet takes text with few distinct characters, such as a column of 个, for no Chinese."""
    if b"\0" in sample:
        return sample
    words = {
        word.translate(None, _ASCII): word + b" " * len(after)
        for word, after in _WORD.findall(sample)
    }
    return b" " + b"".join(words.values())
