"""Knows erpclean's own exports and lists by their content, whatever they have been named."""

import re
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import pyarrow as pa
lazy from pyarrow.parquet import read_schema

# What a workbook's properties and a Parquet file's metadata say.
AUTHOR = "erpclean"
# A CSV file has no room for that. These are the starts of an export, of findings and of changes.
_CSV = re.compile(
    rb'\xef\xbb\xbf([^\n]*,_quality\n(\Z|.*?,"(ok|fixed|suspect|invalid)"\n)'
    rb"|id,table,column,key,rule,kind,severity,|id,table,key,column,old,new,basis,how,)",
    re.S,
)
_START = 2**16


def is_own_output(path: Path) -> bool:
    # What is wrong with a file is said when it is read.
    damage = (BadZipFile, ZlibError, EOFError, ElementTree.ParseError, pa.ArrowException)
    with suppress(OSError, KeyError, ValueError, RuntimeError, *damage), path.open("rb") as file:
        start = file.read(_START)
        if start.startswith(b"PK"):
            with ZipFile(file).open("docProps/core.xml") as part:
                return ElementTree.fromstring(part.read(_START)).findtext("{*}creator") == AUTHOR
        if start.startswith(b"PAR1"):
            return (read_schema(file).metadata or {}).get(b"author") == AUTHOR.encode()
        return bool(_CSV.match(start))
    return False
