"""Normalisation and approximate matching of codes."""
