"""What one run may use."""

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    """A table of `assignment.toml`: an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Limits(Settings):
    seconds: float = Field(20.0, gt=0, le=600, description="CPU seconds for one run.")
    memory_mb: int = Field(512, ge=128, le=65536, description="Memory beyond Python's and numpy's.")
