"""Prefect, Dask, schedules and notifications."""
