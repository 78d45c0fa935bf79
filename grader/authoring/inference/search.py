"""Tries drafts of a part, the likeliest first, until the solution earns full marks under one."""

import heapq
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.authoring.inference.draft import Choices, Draft
from grader.authoring.inference.drafting import ALGORITHM, WORLD, draft_of
from grader.authoring.inference.part_settings import EPSILON
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.trials import Screening, Trials
from grader.core.errors import UsageError
from grader.core.records import Failure, Finding
from grader.findings import naming
from grader.sandbox.hurdles import Aspect

_MOST_DRAFTS, _MOST_TRIALS, _MOST_GRADINGS = 1500, 120, 10
_MOST_HANGS = 4
"""Each costs seconds, where another trial costs hundredths."""
_OFF_SCHEDULE = {"wrong-epsilon-schedule", "epsilon-decays-every-step", "wrong-epsilon"}
ANOTHER_ALGORITHM = {
    "sarsa-instead-of-q",
    "q-instead-of-sarsa",
    "expected-sarsa",
    "td-instead-of-monte-carlo",
    "wrong-algorithm",
    "value-iteration-instead-of-evaluation",
    "value-iteration-instead-of-policy-iteration",
}
_ABSENT = {"no-policy": "policy", "no-values": "values"}

Taken = Mapping[str, int]


@dataclass(frozen=True, eq=False)
class Outcome:
    draft: Draft
    findings: Sequence[Finding] = ()
    failure: Failure | None = None
    refusal: str = ""

    @property
    def earns_full_marks(self) -> bool:
        return not (self.findings or self.failure or self.refusal or self.draft.gaps)

    @property
    def passes(self) -> bool:
        return self.earns_full_marks and not self.draft.unused_decays


class Findings(NamedTuple):
    parts: list[Outcome]
    left_out: list[Outcome]
    """Code that looked like a learner or a planner, but that no draft fits."""


def examine(subjects: Sequence[Subject], trials: Trials) -> Findings:
    """A helper, a wrapper or an earlier attempt of what is already a part makes no other part."""
    meant: list[Outcome] = []
    others: list[Outcome] = []
    for subject in subjects:
        known = (one.draft for one in meant if one.draft.is_algorithm_known)
        kin = {draft.algorithm for draft in known if _are_kin(subject, draft.subject)}
        is_new = subject.hint and subject.hint not in kin
        is_namesake = any(_are_namesakes(subject, one.draft.subject) for one in meant)
        if kin and not (is_new or subject.owner or is_namesake):
            continue
        outcome = _Search(subject, trials).outcome()
        if not (outcome.passes and outcome.draft.algorithm in kin):
            is_meant = is_new if subject.version is None else _has_no_namesake(outcome, meant)
            is_meant = is_meant or (_learns(outcome) and not kin)
            (meant if outcome.passes or is_meant else others).append(outcome)
    passing = [one.draft.subject for one in meant if one.passes]
    spare = [one for one in meant if not one.passes and _is_spare(one.draft.subject, passing)]
    parts = [one for one in meant if one not in spare] or others[:1]
    parts.sort(key=lambda one: _place(one.draft.subject))
    graded = [one.draft.subject for one in parts]
    unused = (one for one in spare + others if one not in parts)
    left_out = [one for one in unused if not _is_a_base(one.draft.subject, graded)]
    return Findings([_with_lines(one, trials) for one in parts], left_out)


def _with_lines(outcome: Outcome, trials: Trials) -> Outcome:
    is_a_bug = outcome.findings and outcome.draft.is_algorithm_known
    short = trials.shortfall(outcome.draft, finds_lines=True) if is_a_bug else None
    return replace(outcome, findings=short.result.findings) if short else outcome


def _learns(outcome: Outcome) -> bool:
    """Code that only plays or scores a policy leaves its table as it was."""
    codes = {one.code for one in outcome.findings}
    return bool(outcome.draft.unused_decays or (codes and "never-updated" not in codes))


def _has_no_namesake(outcome: Outcome, parts: Sequence[Outcome]) -> bool:
    """Whether an earlier definition is a task of its own, with a bug, and no earlier attempt."""
    taken = {one.draft.algorithm for one in parts}
    return _names_a_mistake(outcome) and outcome.draft.algorithm not in taken


def _is_spare(subject: Subject, passing: Sequence[Subject]) -> bool:
    """Whether it is a piece of code that passes, or an experiment that uses such code."""
    if subject.family == "loop" and any(map(subject.calls_into, passing)):
        return True
    alike = [one for one in passing if one.owner is subject.owner]
    if subject.owner and subject.family in ("update", "callback"):
        return bool(alike)
    return any(one.calls_into(subject) for one in alike)


def _is_a_base(subject: Subject, graded: Sequence[Subject]) -> bool:
    return any(subject.owner in one.code.lineage(one.owner)[1:] for one in graded if one.owner)


def _place(subject: Subject) -> tuple[str, int]:
    return subject.code.module.name, subject.definition.lineno


def _are_namesakes(one: Subject, other: Subject) -> bool:
    return one.name == other.name and one.code.module is other.code.module


def _are_kin(one: Subject, other: Subject) -> bool:
    return _are_namesakes(one, other) or one.calls_into(other) or other.calls_into(one)


class _Search:
    def __init__(self, subject: Subject, trials: Trials) -> None:
        self._subject, self._trials = subject, trials
        self._screenings: dict[str, Screening] = {}
        self._failing_calls: dict[str, Screening] = {}
        self._running: list[tuple[Taken, Draft, Screening]] = []

    def outcome(self) -> Outcome:
        for taken, draft in itertools.islice(self._promising(), _MOST_GRADINGS):
            if (outcome := self._graded(draft)).earns_full_marks:
                return self._plainest(taken, outcome)
        return self._nearest()

    def _plainest(self, taken: Taken, outcome: Outcome) -> Outcome:
        """The search may have made needless choices on its way, which may ask for less."""
        for question in list(taken):
            fewer = {key: one for key, one in taken.items() if key != question}
            draft = draft_of(self._subject, Choices(fewer))
            is_new = repr(_settings(draft)) not in self._screenings
            is_near = is_new and self._screened(fewer, draft).is_clean
            if is_near and (plainer := self._graded(draft)).earns_full_marks:
                taken, outcome = fewer, plainer
        return outcome

    @property
    def _is_spent(self) -> bool:
        failures = (one.failure for one in self._screenings.values() if one.failure)
        hangs = sum(one.status == "timeout" for one in failures)
        return hangs >= _MOST_HANGS or len(self._screenings) >= _MOST_TRIALS

    def _promising(self) -> Iterator[tuple[Taken, Draft]]:
        """Best first: the drafts that differ in one choice from the nearest so far come next."""
        order = itertools.count()
        waiting: list[tuple[float, int, int, int, Taken]] = [(0, 0, 0, next(order), {})]
        seen: set[frozenset[tuple[str, int]]] = {frozenset()}
        failures: set[object] = set()
        for _ in range(_MOST_DRAFTS):
            if not waiting or self._is_spent:
                return
            *_, taken = heapq.heappop(waiting)
            draft = draft_of(self._subject, choices := Choices(taken))
            is_new = repr(_settings(draft)) not in self._screenings
            screening = self._screened(taken, draft)
            if screening.is_clean and is_new:
                yield taken, draft
            rank = _rank(screening, failures)
            choices.asked.pop(EPSILON, None)  # A free one may hide a bug; see `_nearest`.
            if screening.aspect > Aspect.EPISODES:  # It runs in this world.
                del choices.asked[WORLD]
            for other in _neighbours(taken, choices.asked):
                if (key := frozenset(other.items())) not in seen:
                    seen.add(key)
                    heapq.heappush(
                        waiting, (rank, len(other), sum(other.values()), next(order), other)
                    )

    def _screened(self, taken: Taken, draft: Draft) -> Screening:
        call, whole = repr(_settings(draft)[:2]), repr(_settings(draft))
        if draft.gaps or call in self._failing_calls:
            return self._failing_calls.get(call, Screening())
        if whole not in self._screenings:
            self._screenings[whole] = screening = self._trials.screen(draft)
            if screening.gives_an_answer:
                self._running.append((taken, draft, screening))
            elif not screening.is_refused:
                self._failing_calls[call] = screening
        return self._screenings[whole]

    def _graded(self, draft: Draft) -> Outcome:
        try:
            short = self._trials.shortfall(draft)
        except UsageError as error:
            return Outcome(draft, refusal=self._trials.plainly(error))
        if short is None:
            return Outcome(draft)
        findings = short.result.findings
        absent = [_ABSENT[one.code] for one in findings if one.code in _ABSENT]
        if len(absent) == len(findings) == 1 and "weights" not in draft.keys:
            draft.keys["weights"] = {absent[0]: 0}
            draft.notes.append(f"It gives no {absent[0]}, so that check has no weight.")
            return self._graded(draft)
        unexplained = "" if findings or short.failure else "it does not earn full marks"
        return Outcome(draft, findings, short.failure, unexplained)

    def _nearest(self) -> Outcome:
        """No draft passes. Take the plainest that runs, without any guess at a name's role."""
        hint = self._subject.hint
        ranked = sorted(self._running, key=_plainness)
        plainest = [taken for taken, draft, _ in ranked if hint in (None, draft.algorithm)]
        outcomes = []
        for taken in plainest[: 1 if hint else 4] or [{}]:
            outcomes.append(self._without_guesses(taken))
            if outcomes[-1].earns_full_marks or _names_a_mistake(outcomes[-1]):
                return outcomes[-1]
        outcomes[0].draft.is_algorithm_known = hint == outcomes[0].draft.algorithm
        return outcomes[0]

    def _without_guesses(self, taken: Taken) -> Outcome:
        """If only the course of epsilon is off, the formula that was read is the likely fault."""
        draft = draft_of(self._subject, Choices(taken, may_guess=False))
        outcome = Outcome(draft) if draft.gaps else self._graded(draft)
        codes = {one.code for one in outcome.findings}
        is_misread = codes and codes <= _signs_of_a_misread_epsilon(draft)
        if is_misread and EPSILON not in taken:
            other = self._without_guesses({**taken, EPSILON: 1})
            return other if other.earns_full_marks else outcome
        return outcome


def _signs_of_a_misread_epsilon(draft: Draft) -> set[str]:
    if draft.schedules:
        return _OFF_SCHEDULE
    return {"epsilon-decays", *(_OFF_SCHEDULE if draft.unused_decays else ())}


def _plainness(running: tuple[Taken, Draft, Screening]) -> tuple[float, ...]:
    taken, _, screening = running
    unusual = len(taken.keys() - {ALGORITHM, WORLD})
    return unusual, taken.get(WORLD, 0), -screening.aspect, -screening.progress


def _rank(screening: Screening, failures: set[object]) -> float:
    """The lowest has its neighbours tried first. A call that fails in a new way got further."""
    if screening.gives_an_answer:
        return -2 if screening.aspect < Aspect.CHOICE else -3
    failure = screening.failure
    if failure is None or failure.status == "timeout":
        return 0
    way = failure.reason, failure.adapter_line, re.sub(r"\d+", "", failure.text)
    is_new = way not in failures
    failures.add(way)
    return -1 if is_new else 0


def _names_a_mistake(outcome: Outcome) -> bool:
    """Whether a replay of the draft's algorithm, with known mistakes, gives the same answer."""
    codes = {one.code for one in outcome.findings}
    vague = {naming.UNKNOWN, naming.SEVERAL, "never-updated", *ANOTHER_ALGORITHM}
    return bool(codes) and codes.isdisjoint(vague)


def _settings(draft: Draft) -> tuple[object, ...]:
    """The call comes first, and then how its result is judged."""
    return draft.body, draft.world, draft.algorithm, draft.parameters, draft.schedules, draft.keys


def _neighbours(taken: Taken, asked: Mapping[str, int]) -> Iterator[Taken]:
    relevant = {key: option for key, option in taken.items() if key in asked or key == WORLD}
    for question, count in asked.items():
        for option in range(count):
            if option != taken.get(question, 0):
                yield {key: one for key, one in (relevant | {question: option}).items() if one}
