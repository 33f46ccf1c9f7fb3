"""The message catalogue of the outlier detectors."""

from erpclean_rules.core.messages import Catalogue

words = Catalogue(__file__)
