"""SQL row conditions: parsing and evaluation."""
