"""Which kinds of edit are likely to mend a mistake that the diagnosis has named."""

from collections.abc import Collection, Iterable

from grader.repair.program.edits import Edit

OF_THE_EPISODES = {"wrong-episode-count", "episode-abandoned", "steps-past-the-end"}
_MENDED_BY = {
    "brackets misplaced-factor": "misplaced-bracket discount-in-wrong-place old-value-dropped",
    "old-value": "old-value-not-subtracted",
    "factor:gamma factor:lam missing-argument": "no-discount wrong-trace-decay",
    "name:gamma": "no-discount wrong-gamma",
    "name:alpha": "wrong-alpha",
    "name:epsilon": "wrong-epsilon",
    "factor equal-weights": "probabilities-ignored policy-ignored",
    "power": "wrong-power-of-gamma discount-from-episode-start",
    "sign order": "sign-error",
    "negated": "done-inverted no-bootstrap",
    "complement swapped": "alpha-complemented alpha-gamma-swapped",
    "comparison": "epsilon-inverted wrong-number-of-sweeps wrong-episode-count wrong-n",
    "no-copy shallow-copy": "shared-rows tables-share-rows",
    "start-values": "nonzero-start",
    "element-type": "integer-table integer-weights",
    "too-high-a-start": "max-clipped-at-zero",
    "step-limit extra-condition": "episode-abandoned",
    "extra-condition unneeded": "terminal-reward-dropped random-unless-positive",
    "extra past-the-end": "bootstraps-past-the-end",
    "schedule no-schedule": "epsilon-never-decays wrong-epsilon-schedule",
    "action-not-advanced": "next-action-not-taken",
    "inside-loop unneeded": "epsilon-decays-every-step",
    "not-flushed stops-with-the-episode": "last-steps-not-updated",
    "later-visits": "last-visit-only",
    "whole-table": "max-over-whole-table",
    "whole-list": "whole-episode-return",
    "one-table wrong-table": "same-table-in-target tables-swapped-in-target",
    "acts-on-one": "acts-on-one-table",
    "leaves-out": "biased-exploration",
    "keeps-last absolute": "stopped-after-few-sweeps",
    "last-decides": "stopped-after-one-improvement stopped-before-policy-stable",
    "off-by-one": "wrong-episode-count wrong-number-of-sweeps wrong-n one-table-never-updated",
    "key-without-action": "first-visit-ignores-action",
    "not-stored rebinds": "never-updated",
    "not-cleared outside-loop": "traces-not-reset",
    "too-early": "terminal-update-skipped state-advanced-too-early",
    "term": "reward-dropped",
    "function:max": "argmax-instead-of-max min-instead-of-max mean-instead-of-max",
    "name:state": "state-advanced-too-early",
    "name:next_state": "max-over-current-state current-state-in-target",
    "name:next_action": "same-action-in-target",
    "greedy-share": "wrong-action-probabilities",
    "compounds": "epsilon-decays-every-step wrong-epsilon-schedule",
}
"""After a colon stands what the edit puts in: a function, or a name with that role."""
TELLING = {"start-values", "too-high-a-start", "leaves-out", "one-table", "acts-on-one"}
"""These fit so few lines that the named mistake is evidence for them."""


def fits(edit: Edit, kinds: Collection[str]) -> bool:
    new = edit.facts.get("meant") or edit.facts.get("wanted_role")
    return edit.kind in kinds or f"{edit.kind}:{new}" in kinds


def kinds_for(codes: Iterable[str]) -> set[str]:
    named = set(codes)
    fitting = (kinds for kinds, own in _MENDED_BY.items() if named.intersection(own.split()))
    return {kind for kinds in fitting for kind in kinds.split()}
