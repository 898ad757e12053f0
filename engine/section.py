"""The base of every group of settings."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """One table of config.toml. Each field's description becomes its line in the manual."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
