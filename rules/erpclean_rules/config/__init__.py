"""Validated settings, roles and fields. They hold no secrets."""
