from pydantic import Field

from erpclean_rules.config.options import Options


class DiscoverySettings(Options):
    discover: bool = True
    # Learned relations by name, as `erpclean init` lists them. False strikes one.
    relations: dict[str, bool] = Field(default_factory=dict)
