"""The Oracle backend."""
