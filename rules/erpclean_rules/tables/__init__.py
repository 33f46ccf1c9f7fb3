"""Stored values, typed views, number and date parsing, grouping and joins."""
