"""An `outliers` entry."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from erpclean_rules.config.classifiers import ModelSettings, per_column
from erpclean_rules.config.options import Names
from erpclean_rules.core.errors import Invalid
from erpclean_rules.core.messages import Catalogue, listed

words = Catalogue(__file__, "outliers.messages.yaml")

Distance = Literal["euclidean", "mahalanobis", "lance"]
Scaling = Literal["standardise", "centre"]
# A number of components, the share of the variance to explain, or those with an eigenvalue over 1.
Components = int | float | Literal["eigenvalue"]

_SYNONYMS = {
    "auto": "outliers",
    "canberra": "lance",
    "standardize": "standardise",
    "center": "centre",
    "kaiser": "eigenvalue",
}
_SHARED = {"method", "columns", "seed"}
_KEYS = {
    "sigma": {"by", "sigma", "robust"},
    "outliers": {"by", "sigma"},
    "cluster": {"by", "sigma", "distance", "scaling", "clusters"},
    "pca": {"by", "sigma", "components", "direction"},
    "bp": {"by", "sigma", *ModelSettings.model_fields},
}


def _spelled(given: object) -> object:
    return _SYNONYMS.get(given.lower(), given.lower()) if isinstance(given, str) else given


def _components(given: object) -> Components:
    text = str(_spelled(given))
    if text == "eigenvalue":
        return "eigenvalue"
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = 0.0
    if 0 < number < 1:
        return number
    if number >= 1 and number.is_integer() and not text.endswith("%"):
        return int(number)
    raise Invalid(words("bad-components", given=given))


Spelled = BeforeValidator(_spelled)


class OutlierSettings(ModelSettings):
    method: Annotated[Literal["outliers", "sigma", "cluster", "pca", "bp"], Spelled] = "outliers"
    # Left out, every column of measures.
    columns: Names = ()
    by: Names = ()
    # How far out a value must lie. Each method has its own default.
    sigma: float | None = Field(default=None, gt=0, le=1000)
    robust: bool = False
    distance: Annotated[Distance, Spelled] = "mahalanobis"
    scaling: Annotated[Scaling, Spelled] = "standardise"
    clusters: int | None = Field(default=None, ge=1, le=100)
    components: Annotated[Components, BeforeValidator(_components)] = 0.85
    # Whether more of an indicator is better, for the ranking by principal components.
    direction: Annotated[dict[str, Literal["up", "down"]], BeforeValidator(per_column)] = Field(
        default_factory=dict
    )

    @model_validator(mode="before")
    @classmethod
    def _one_column(cls, given: object) -> object:
        """`column: price` means `columns: [price]`."""
        if isinstance(given, Mapping) and "column" in given and "columns" not in given:
            return {"columns" if key == "column" else key: value for key, value in given.items()}
        return given

    @model_validator(mode="after")
    def _keys_fit_the_method(self) -> Self:
        for key in sorted(self.model_fields_set - _SHARED - _KEYS[self.method]):
            methods = listed(method for method, keys in _KEYS.items() if key in keys)
            name = type(self).model_fields[key].alias or key
            raise Invalid(words("other-method", key=name, method=self.method, methods=methods))
        return self
