"""The base of every step's settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Immutable, typed values. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
