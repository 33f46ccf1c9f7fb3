"""Reads from and publishes to databases, with one subpackage for each dialect."""
