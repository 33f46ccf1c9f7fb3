"""Checks that predict a column from other columns."""
