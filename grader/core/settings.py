"""The tables of `assignment.toml` that the lower layers read too."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class Settings(BaseModel):
    """A table of `assignment.toml`: an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Limits(Settings):
    seconds: float = Field(20.0, gt=0, le=600, description="CPU seconds for one run.")
    memory_mb: int = Field(512, ge=128, le=65536, description="Memory beyond Python's and numpy's.")

    def lasting(self, seconds: float) -> Self:
        return self.model_copy(update={"seconds": seconds})


class Generate(Settings):
    """A maze drawn from the case's seed, which is secret for a hidden one."""

    height: int = Field(ge=2, le=100)
    width: int = Field(ge=2, le=100)
    walls: float = Field(0.2, ge=0, lt=1, description="The share of cells that are walls.")
    dangers: int = Field(1, ge=0)
    goals: int = Field(1, ge=1)


class Scoring(Settings):
    rule: Literal["quality", "eighty-percent", "matching-actions"] = Field(
        "quality", description="The KUI course's own rules are for kui-rl and kui-mdp, in turn."
    )
    full_at: float = Field(0.9, le=1, description="The quality that earns all of the points.")
    none_at: float = Field(0.7, description="The quality at and below which there are none.")
    weights: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {}, description="The relative weight of each of the interface's checks."
    )

    @model_validator(mode="after")
    def _is_a_ramp(self) -> Self:
        if self.none_at > self.full_at:
            raise ValueError(f"none_at ({self.none_at:g}) is above full_at ({self.full_at:g})")
        return self

    def ramp(self, quality: float | None) -> float:
        """The credit for a quality: linear between the two thresholds."""
        if quality is not None and quality >= self.full_at:
            return 1.0
        if quality is None or quality <= self.none_at:
            return 0.0
        return (quality - self.none_at) / (self.full_at - self.none_at)
