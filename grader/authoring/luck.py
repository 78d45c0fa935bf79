"""Whether a right agent's misses are bad luck, or more than students should have to bear."""

from dataclasses import dataclass

from scipy.special import bdtrc, betaincinv

CASE_RATE, OVERALL_RATE = 0.05, 0.02
"""The share of runs in which a right agent may fall short: on any one case, and on all together."""
SECOND_LOOK = 30
"""How many seeds a case gets once it has shown a miss. Six misses in these condemn it."""
_SIGNIFICANCE = 0.005


@dataclass(frozen=True)
class Tally:
    misses: int
    runs: int

    def exceeds(self, rate: float) -> bool:
        """A one-sided binomial test: so many misses would be rare at this true rate."""
        return self.misses > 0 and float(bdtrc(self.misses - 1, self.runs, rate)) < _SIGNIFICANCE

    @property
    def upper_bound(self) -> float:
        """On the true rate, with 95% confidence (Clopper and Pearson)."""
        if self.misses == self.runs:
            return 1.0
        return float(betaincinv(self.misses + 1, self.runs - self.misses, 0.95))

    def __str__(self) -> str:
        return (
            f"{self.misses / self.runs:.1%} ({self.misses} of {self.runs} runs; "
            f"at most {self.upper_bound:.1%} with 95% confidence)"
        )
