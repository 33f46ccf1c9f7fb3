"""Invented factories that discovery was not tuned on. Tuning on them would spoil the figure."""
