"""What to check: the part of the configuration that judging needs."""

from datetime import date
from typing import Annotated

from pydantic import BeforeValidator, Field

from erpclean_rules.config.classifiers import ClassifySettings
from erpclean_rules.config.constraints import SchemaSettings
from erpclean_rules.config.discovery import DiscoverySettings
from erpclean_rules.config.layouts import LayoutSettings
from erpclean_rules.config.manufacturing import PlantSettings, RoleSettings
from erpclean_rules.config.options import one_or_many
from erpclean_rules.config.outliers import OutlierSettings


class TableSettings(SchemaSettings, RoleSettings):
    outliers: Annotated[tuple[OutlierSettings, ...], BeforeValidator(one_or_many)] = ()
    classify: Annotated[tuple[ClassifySettings, ...], BeforeValidator(one_or_many)] = ()


class Settings(PlantSettings, DiscoverySettings, LayoutSettings):
    as_of: date = Field(default_factory=date.today)
    tables: dict[str, TableSettings] = Field(default_factory=dict)
