"""Errors, message catalogues, logging, concurrency and caching."""
