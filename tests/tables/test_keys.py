"""Hashes of rows, on which samples and groups rest."""

import pyarrow as pa
import pytest

from erpclean_rules.tables.keys import hashes


@pytest.mark.parametrize("width", [4, 7, 8, 9, 16])
def test_codes_made_of_two_counters_do_not_collide(width):
    codes = [f"{a:0{width}}{b:0{width}}" for a in range(300) for b in range(300)]

    assert len(set(hashes(pa.array(codes)).tolist())) == len(codes)
