"""Checks that flag numeric outliers."""
