"""Terminal output, log handlers, private files and shared display text."""
