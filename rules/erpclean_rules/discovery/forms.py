"""The shapes that a formula can have."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from erpclean_rules.discovery.fields import Floats
from erpclean_rules.tables.numbers import canonical_number


@dataclass(frozen=True)
class Form:
    """Linear in each operand, or in the divisor's inverse, so any one can be solved for."""

    text: str
    # Each term is a coefficient and the operands that it multiplies.
    terms: tuple[tuple[float, tuple[int, ...]], ...]
    # The value at which each operand would make no difference.
    neutral: tuple[float, ...]
    divisor: int | None = None

    def __call__(self, operands: Sequence[Floats]) -> Floats:
        total = np.zeros(())
        for coefficient, factors in self.terms:
            term = np.asarray(coefficient)
            for factor in factors:
                term = (
                    term / operands[factor] if factor == self.divisor else term * operands[factor]
                )
            total = total + term
        return total

    @property
    def multiplies(self) -> bool:
        return any(len(factors) > 1 for _, factors in self.terms)

    def _scaled(self, text: str, factor: float) -> Form:
        own = f"({self.text})" if len(self.terms) > 1 and "(" not in self.text else self.text
        terms = tuple((coefficient * factor, factors) for coefficient, factors in self.terms)
        return replace(self, text=text.replace("…", own), terms=terms)

    def times(self, factor: float) -> Form:
        return self if factor == 1 else self._scaled(f"{canonical_number(factor)} × …", factor)

    def over(self, divisor: float) -> Form:
        return self._scaled(f"… / {canonical_number(divisor)}", 1 / divisor)

    def plus(self, constant: float) -> Form:
        text = f"{self.text} {'−+'[constant > 0]} {canonical_number(abs(constant))}"
        return replace(self, text=text, terms=(*self.terms, (constant, ())))


def added(*signs: int) -> Form:
    text = " ".join(f"{'−+'[sign > 0]} {{{number}}}" for number, sign in enumerate(signs))
    terms = tuple((sign, (number,)) for number, sign in enumerate(signs))
    return Form(text.removeprefix("+ "), terms, (0,) * len(signs))


def _rated(base: Form, sign: int, whole: int) -> Form:
    """With a surcharge or a discount, as a fraction or in percent."""
    rate, ((_, factors),) = len(base.neutral), base.terms
    text = f"{base.text} × (1 {'−+'[sign > 0]} {{{rate}}}{'%' * (whole > 1)})"
    return Form(text, (*base.terms, (sign / whole, (*factors, rate))), (*base.neutral, 0))


SAME, SUM, DIFFERENCE = added(1), added(1, 1), added(1, -1)
PRODUCT = Form("{0} × {1}", ((1, (0, 1)),), (1, 1))
_VOLUME = Form("{0} × {1} × {2}", ((1, (0, 1, 2)),), (1, 1, 1))
_WITH_FIXED = Form("{0} × {1} + {2}", ((1, (0, 1)), (1, (2,))), (1, 1, 0))
_SHARE = Form("{0} × {1} / {2}", ((1, (0, 1, 2)),), (1, 1, 1), divisor=2)
_RATES = [(sign, whole) for sign in (-1, 1) for whole in (1, 100)]

# The first two operands can change places in all but these.
ORDERED = tuple(_rated(SAME, *rate) for rate in _RATES)
OF_TWO = (SUM, PRODUCT, *(replace(PRODUCT.over(n), neutral=(0, 0)) for n in (60, 100, 1000)))
OF_THREE = (
    added(1, 1, 1),
    added(1, 1, -1),
    _VOLUME,
    _WITH_FIXED,
    Form("{0} × {1} − {2}", ((1, (0, 1)), (-1, (2,))), (1, 1, 0)),
    *(_rated(PRODUCT, *rate) for rate in _RATES),
)
# These are sought only where the others leave a column unexplained.
RARE = (
    _SHARE,
    _SHARE.times(100),
    Form("({0} + {1}) × {2}", ((1, (0, 2)), (1, (1, 2))), (0, 0, 1)),
)
DIFFERENCE_TIMES = Form("({0} − {1}) × {2}", ((1, (0, 2)), (-1, (1, 2))), (0, 0, 1))
# And these with any constant factor, such as a rate of tax or a change of unit.
SCALED = (
    added(1, 1, 1),
    SUM,
    DIFFERENCE,
    PRODUCT,
    _VOLUME,
    _WITH_FIXED,
    _rated(PRODUCT, -1, 1),
    _rated(PRODUCT, -1, 100),
)
