"""Validates proposed values before they are shown or applied."""
