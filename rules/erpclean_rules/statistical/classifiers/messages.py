"""The message catalogue of the classifiers."""

from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)
