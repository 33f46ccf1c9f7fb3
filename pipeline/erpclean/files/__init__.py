"""Reads CSV, Excel and Parquet files as tables."""
