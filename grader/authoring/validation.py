"""The evidence that an assignment is fair: right agents earn full marks, and wrong ones do not.

Nothing that it says describes a hidden world, so it is safe in a CI log.
"""

import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from grader.assignment import materials, secret
from grader.assignment.cases import Cases
from grader.assignment.loading import Assignment
from grader.assignment.materials import EXAMPLES, SOLUTION, STARTER, TEXTBOOK
from grader.authoring import luck
from grader.authoring.bench import REAL, Bench
from grader.authoring.luck import Tally
from grader.cases.case import Case
from grader.core.phrases import counted
from grader.grading import adapters, workers
from grader.grading.scoring import ScoredCase
from grader.inside.wire import ADAPTER
from grader.intake.files import Files
from grader.reports import words

_SEEDS = {"steps": 10, "real": 1}
"""By the assignment's clock. On the real one, a run takes all of its time."""
_SEEDS_AT_ONCE = 5
_SEEDS_FOR_A_BUG = 5
_HEADROOM = 0.5

Runs = dict[str, list[ScoredCase]]
"""By the label of the case, in the order of the seeds."""


@dataclass(frozen=True)
class Verdict:
    holds: bool
    lines: Sequence[str]
    """The finding, and then any particulars."""


def open_cases(assignment: Assignment) -> tuple[list[Case], bool]:
    """The cases that are not void, and whether they rest on a throw-away secret."""
    found = secret.find(assignment.folder)
    cases = Cases(assignment, found or secrets.token_bytes(32)).all()
    if all(case.void for case in cases):
        raise assignment.error("maze", "every case is void")
    return [case for case in cases if not case.void], found is None


def require_working_adapters(assignment: Assignment) -> None:
    """Raise `UsageError` if students would be handed an adapter that fails the solution."""
    if assignment.adapter and materials.find(assignment, SOLUTION):
        with workers.local(assignment, workers.default_jobs()) as executor:
            adapters.require_working(assignment, open_cases(assignment)[0], executor)


class Validation:
    def __init__(
        self, assignment: Assignment, cases: list[Case], executor: Executor, seeds: int | None
    ) -> None:
        self._assignment, self._cases = assignment, cases
        self._scored = [case for case in cases if case.points] or cases
        self._seeds = seeds or _SEEDS[assignment.config.clock]
        self._bench = Bench(assignment, executor)
        self._right: dict[Path, Runs] = {}

    def solution(self) -> Verdict:
        runs = self._runs(materials.require(self._assignment, SOLUTION))
        verdict = self._reliability(runs)
        if real := [own[REAL] for own in runs.values() if _missed(own[REAL])]:
            return Verdict(False, ["It falls short under the real seeds.", *map(_why, real)])
        return verdict

    def textbook(self) -> Verdict:
        if (path := self._textbook()) is None:
            if self._needs_no_examples:
                return Verdict(True, ["There is none, and parts with an algorithm need none."])
            return Verdict(False, [f"There is none. Add {EXAMPLES}/{TEXTBOOK}."])
        return self._reliability(self._runs(path))

    def starter(self) -> Verdict:
        files = self._files(materials.require(self._assignment, STARTER))
        runs = self._bench.run(files, [(case, REAL) for case in self._scored])
        earning = [run for run in runs if run.result.status in ("passed", "partial")]
        if not earning:
            return Verdict(True, ["It earns nothing."])
        return Verdict(False, ["It earns points as it stands.", *map(_why, earning)])

    def bugs(self) -> Verdict:
        if self._needs_no_examples and not materials.find(self._assignment, EXAMPLES):
            return Verdict(True, [f"None were tried. To try some, add them to {EXAMPLES}/."])
        folder = materials.require(self._assignment, EXAMPLES)
        paths, expected = materials.examples_in(folder), materials.expectations(folder)
        wrong = [name for name, one in expected.items() if one.score != "full"]
        hanging = [name for name in wrong if expected[name].status == "timeout"]
        escapes = {name: self._escapes(paths[name]) for name in wrong if name not in hanging}
        caught = sum(not count for count in escapes.values())
        lines = [f"{caught} of {counted(len(escapes), 'known bug')} lose marks."]
        lines += [
            f"{name} earns full marks under {count} of {_SEEDS_FOR_A_BUG} seeds, the real one too."
            for name, count in escapes.items()
            if count
        ]
        lines += [f"{name} only runs out of time, so it was not run." for name in hanging]
        # A borrowed example that only loses some marks on the shipped mazes may be right on these.
        own = folder.parent == self._assignment.folder
        binding = [name for name in escapes if own or expected[name].score == "none"]
        holds = all(escapes[name] < _SEEDS_FOR_A_BUG for name in binding)
        advice = ["Add a case that shows the mistake, or correct examples.toml."]
        return Verdict(holds, lines if holds else lines + advice)

    def limits(self) -> Verdict:
        config = self._assignment.config
        paths = filter(None, (materials.require(self._assignment, SOLUTION), self._textbook()))
        runs = [run for path in paths for own in self._runs(path).values() for run in own]
        records = [record for run in runs for record in run.records]
        slowest = max(record.cpu_seconds for record in records)
        statuses = {record.failure.status for record in records if record.failure}
        lines = [f"The slowest right run takes {slowest:.2f} s of {config.limits.seconds:g} s."]
        tight = config.clock == "steps" and slowest > _HEADROOM * config.limits.seconds
        if tight or "timeout" in statuses:
            lines.append("Raise limits.seconds to at least twice that.")
        if "memory" in statuses:
            lines.append("A right run needs more than half of limits.memory_mb; raise it.")
        return Verdict(len(lines) == 1, lines)

    @property
    def _needs_no_examples(self) -> bool:
        """Parts with an algorithm are graded by their method, and not by a threshold."""
        return all(part.homework for part in self._assignment.parts)

    def _textbook(self) -> Path | None:
        folders = (self._assignment.folder, *materials.shipped_like(self._assignment))
        paths = (materials.examples_in(folder / EXAMPLES).get(TEXTBOOK) for folder in folders)
        return next(filter(None, paths), None)

    def _files(self, path: Path) -> Files:
        return materials.submission(self._assignment, path)

    def _runs(self, path: Path) -> Runs:
        """A right agent's runs. They stop as soon as they condemn the assignment."""
        if path not in self._right:
            bench, files = self._bench.with_half_the_memory(), self._files(path)
            runs: Runs = {case.label: [] for case in self._cases}
            while not _is_hopeless(runs) and (wanted := list(self._next_seeds(runs))):
                for run in bench.run(files, wanted):
                    runs[run.case.label].append(run)
            self._right[path] = runs
        return self._right[path]

    def _next_seeds(self, runs: Runs) -> Iterator[tuple[Case, int]]:
        """The real seed goes alone, so that an agent that hangs costs little."""
        for case in self._cases:
            done = len(runs[case.label])
            wanted = max(self._seeds, luck.SECOND_LOOK if _tally(runs[case.label]).misses else 0)
            upto = min(wanted, done + _SEEDS_AT_ONCE) if done else 1
            yield from ((case, number) for number in range(done, upto))

    def _reliability(self, runs: Runs) -> Verdict:
        # Further seeds went only to cases with a miss, and would skew the rate.
        overall = _tally([run for own in runs.values() for run in own[: self._seeds]])
        lines = [f"False-failure rate: {overall}."]
        for own in runs.values():
            if misses := list(filter(_missed, own)):
                lines.append(f"Short under {len(misses)} of {len(own)} seeds. {_why(misses[0])}")
        return Verdict(not (_is_hopeless(runs) or overall.exceeds(luck.OVERALL_RATE)), lines)

    def _escapes(self, path: Path) -> int:
        """Under how many seeds it earns full marks; 0 if the real one catches it."""
        files = self._files(path)

        def escapes(number: int) -> bool:
            # The last cases tend to be the hardest, and one lost mark is enough.
            runs = (self._bench.run(files, [(case, number)]) for case in reversed(self._scored))
            return not any(_missed(run) for (run,) in runs)

        return 1 + sum(map(escapes, range(1, _SEEDS_FOR_A_BUG))) if escapes(REAL) else 0


CLAIMS: dict[str, Callable[[Validation], Verdict]] = {
    "solution": Validation.solution,
    "textbook": Validation.textbook,
    "starter": Validation.starter,
    "bugs": Validation.bugs,
    "limits": Validation.limits,
}


def _missed(run: ScoredCase) -> bool:
    return run.result.status != "passed"


def _tally(runs: Sequence[ScoredCase]) -> Tally:
    return Tally(sum(map(_missed, runs)), len(runs))


def _is_hopeless(runs: Runs) -> bool:
    """A right agent that crashes or meets a limit is no matter of luck."""
    return any(
        any(run.failure for run in own) or _tally(own).exceeds(luck.CASE_RATE)
        for own in runs.values()
    )


def _why(run: ScoredCase) -> str:
    result = run.result
    facts = [
        words.STATUSES[result.status].lower(),
        "" if result.quality is None else f"quality {words.quality(result.quality)}",
        *(f"{check.name} {check.credit:.0%}" for check in result.checks if len(result.checks) > 1),
        *(finding.code for finding in result.findings),
    ]
    line = run.failure and run.failure.adapter_line
    reason = result.reason + (f" See line {line} of {ADAPTER}." if line else "")
    return f"On {run.case.label}: {', '.join(filter(None, facts))}. {reason}".strip()
