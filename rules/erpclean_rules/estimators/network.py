"""The BP network: one hidden layer, whose gradients come by back-propagation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from erpclean_rules.config.classifiers import Encoding, ModelSettings
from erpclean_rules.estimators.arrays import Codes, Columns, FeatureSpec, Floats
from erpclean_rules.estimators.scaling import Scale, positive, skewed
from erpclean_rules.estimators.threads import one_thread
from erpclean_rules.tables.stored import Mask

# More rows than this teach one hidden layer little more.
MOST_ROWS = 10_000
_MOST_CATEGORIES = 200
_FARTHEST_INPUT = 8.0
# The share of labels taken to be wrong, which bounds the pull of any one of them.
_NOISE = 0.002
_HUBER = 0.05

# From the outputs: each row's loss, and its gradient.
Loss = Callable[[Floats], tuple[Floats, Floats]]


def encode(count: int, encoding: Encoding) -> Floats:
    """One row of inputs for each of `count` values, lowest first."""
    if encoding == "one-hot":
        return np.eye(count)
    if encoding == "thermometer":
        return np.tri(count)
    places = np.arange(count.bit_length())[::-1]
    return ((np.arange(1, count + 1)[:, None] >> places) & 1).astype(np.float64)


@dataclass(frozen=True)
class _Categories:
    # A row for each code, and a last one, of zeros, for a value never seen.
    table: Floats
    seen: Mask

    @classmethod
    def fit(cls, feature: FeatureSpec, codes: Codes) -> _Categories:
        blank = len(feature.labels or ())
        counts = np.bincount(codes, minlength=blank + 2)
        kept = np.sort(np.argsort(-counts[:blank], kind="stable")[:_MOST_CATEGORIES])
        inputs = encode(len(kept), feature.encoding)
        table = np.zeros((blank + 2, inputs.shape[1] + bool(counts[blank])))
        table[kept, : inputs.shape[1]] = inputs
        table[blank, inputs.shape[1] :] = 1
        return cls(table, (counts > 0) & table.any(axis=1))

    def apply(self, codes: Codes) -> tuple[Floats, Mask]:
        return self.table[codes], self.seen[codes]


@dataclass(frozen=True)
class _Numbers:
    scale: Scale
    has_blanks: bool

    @classmethod
    def fit(cls, values: Floats, logs: bool) -> _Numbers:
        blank = np.isnan(values)
        filled = np.zeros((1, 1)) if blank.all() else values[~blank, None]
        return cls(Scale.fit(filled, (positive if logs else skewed)(filled)), bool(blank.any()))

    def apply(self, values: Floats) -> tuple[Floats, Mask]:
        blank = np.isnan(values)
        scaled = np.nan_to_num(self.scale.apply(values[:, None]))
        scaled = np.clip(scaled, -_FARTHEST_INPUT, _FARTHEST_INPUT)
        inputs = np.column_stack([scaled, blank]) if self.has_blanks else scaled
        return inputs, ~blank | self.has_blanks


@dataclass(frozen=True)
class Encoder:
    parts: Sequence[_Categories | _Numbers]

    @classmethod
    def fit(cls, features: Sequence[FeatureSpec], columns: Columns, logs: bool = False) -> Encoder:
        return cls(
            [
                _Numbers.fit(column, logs) if f.labels is None else _Categories.fit(f, column)
                for f, column in zip(features, columns, strict=True)
            ]
        )

    def apply(self, columns: Columns) -> tuple[Floats, Mask]:
        """The network's inputs, and whether training has seen the like of each row's values."""
        encoded = [part.apply(column) for part, column in zip(self.parts, columns, strict=True)]
        inputs, seen = zip(*encoded, strict=True)
        return np.column_stack(inputs), np.logical_and.reduce(seen)


@dataclass(frozen=True)
class Network:
    # The last row of each holds the biases.
    first: Floats
    second: Floats
    losses: tuple[float, ...] = ()

    @property
    def layers(self) -> list[int]:
        return [len(self.first) - 1, len(self.second) - 1, self.second.shape[1]]

    @property
    def converged(self) -> bool:
        """The last tenth of training made little of the whole progress."""
        recent = self.losses[-1 - max(len(self.losses) // 10, 1)] - self.losses[-1]
        return bool(recent <= 0.01 * (self.losses[0] - self.losses[-1]))

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        hidden = _product(inputs, self.first[:-1])
        hidden += self.first[-1]
        np.tanh(hidden, out=hidden)
        return hidden, _product(hidden, self.second[:-1]) + self.second[-1]


def _product(rows: Floats, weights: Floats) -> Floats:
    """Laid out by column, since NumPy is slow along a short axis."""
    return np.asarray((weights.T @ rows.T).T)


def train(
    inputs: Floats, weights: Floats, outputs: int, loss: Loss, decay: float, settings: ModelSettings
) -> Network:
    shapes = [(inputs.shape[1] + 1, settings.hidden), (settings.hidden + 1, outputs)]
    shares, decay = weights / weights.sum(), decay / weights.sum()

    def network(flat: Floats) -> Network:
        first, second = np.split(flat, [shapes[0][0] * shapes[0][1]])
        return Network(first.reshape(shapes[0]), second.reshape(shapes[1]))

    def cost(flat: Floats) -> tuple[float, Floats]:
        current = network(flat)
        hidden, output = current.forward(inputs)
        each, at_output = loss(output)
        at_output *= shares[:, None]
        at_hidden = _product(at_output, current.second[:-1].T)
        at_hidden *= 1 - hidden * hidden
        parts = [inputs.T @ at_hidden, at_hidden.sum(0), hidden.T @ at_output, at_output.sum(0)]
        gradient = np.concatenate([part.ravel() for part in parts]) + decay * flat
        return float((each * shares).sum() + decay * (flat * flat).sum() / 2), gradient

    random = np.random.default_rng(settings.seed)
    start = np.concatenate([random.normal(0, rows**-0.5, rows * width) for rows, width in shapes])
    with one_thread():
        losses = [cost(start)[0]]
        result = minimize(
            cost,
            start,
            jac=True,
            method="L-BFGS-B",
            callback=lambda intermediate_result: losses.append(float(intermediate_result.fun)),
            options={"maxiter": settings.epochs, "ftol": 1e-7},
        )
    trained = network(result.x)
    settled = [float(result.fun)] * bool(result.success or len(losses) == 1)
    return Network(trained.first, trained.second, (*losses, *settled))


def softmax(outputs: Floats) -> Floats:
    raised = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))


def cross_entropy(classes: Codes, outputs: Floats) -> tuple[Floats, Floats]:
    gradient, own = softmax(outputs), (np.arange(len(classes)), classes)
    believed = (1 - _NOISE) * gradient[own]
    likelihood = believed + _NOISE / outputs.shape[1]
    gradient[own] -= 1
    return -np.log(likelihood), gradient * (believed / likelihood)[:, None]


def huber(targets: Floats, outputs: Floats) -> tuple[Floats, Floats]:
    """Squared near zero and linear beyond, so that a gross error pulls no harder than a small."""
    residuals = outputs - targets[:, None]
    size = np.hypot(residuals, _HUBER)
    return size[:, 0] - _HUBER, residuals / size
