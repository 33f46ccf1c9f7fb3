"""Configured outlier detectors and classifiers."""
