"""Writes the draft of a part that a set of choices leads to."""

import ast
import re

from grader.authoring.inference import agents, algorithms, answers, environments, worlds
from grader.authoring.inference.arguments import Arguments
from grader.authoring.inference.draft import Choices, Draft
from grader.authoring.inference.learner_arguments import LearnerArguments
from grader.authoring.inference.part_settings import settle_learner, settle_planner
from grader.authoring.inference.planner_arguments import PlannerArguments
from grader.authoring.inference.rates import ONCE, Rates
from grader.authoring.inference.roles import STEP, role
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import calls, parameters, returned, walk

ALGORITHM, WORLD = "the algorithm", "the world"


def draft_of(subject: Subject, choices: Choices) -> Draft:
    algorithm = choices.of(ALGORITHM, algorithms.likely(subject))
    world = choices.of(WORLD, worlds.likely(subject, environments.asks_for_actions(subject)))
    draft, plans = Draft(subject, algorithm, world), subject.family == "planner"
    if not plans:
        draft.evaluates = algorithm == "td-evaluation" or (
            algorithm == "monte-carlo" and algorithms.is_an_evaluation(subject)
        )
    arguments = (PlannerArguments if plans else LearnerArguments)(draft, choices)
    _choose_version(draft, choices)
    arguments.set_globals()
    arguments.replace_own_world()
    called = agents.make_agent(arguments)
    if subject.family in ("update", "callback"):
        loop = agents.Loop(arguments)
        loop.write()
        called += loop.called
    elif subject.is_for_one_state:
        called += _ask_for_each_state(arguments)
    else:
        called += _call_once(arguments)
    settle = settle_planner if plans else settle_learner
    settle(arguments, Rates(subject, arguments.given, called))
    draft.renamed = {theirs: ours for theirs, ours in arguments.given.items() if theirs != ours}
    return draft


def _choose_version(draft: Draft, choices: Choices) -> None:
    subject = draft.subject
    used = (subject.definition, *subject.reach)
    is_redefined = any(subject.code.namesakes(one.name)[1:] for one in used)
    index = subject.version
    if index is None and is_redefined:
        index = choices.of("which definitions of its helpers", [None, -1])
    if index is not None:
        draft.body.append(f'student = versions("{subject.definition.name}")[{index}]')


def _call_once(arguments: Arguments) -> agents.Called:
    """For code that runs by itself. Code that plays one episode is called for each."""
    draft, subject = arguments.draft, arguments.draft.subject
    run = subject.calls.get("run")
    receiver = "agent" if run in subject.code.methods(subject.owner).values() else "student"
    call = arguments.call(f"{receiver}.{run.name}", parameters(run)) if run else ""
    items = returned(run) if run else []
    plans = subject.family == "planner"
    is_told = {"episodes", "steps"} & draft.parameters.keys()
    repeats = run and not plans and not is_told and _plays_one_episode(subject)
    answer = (answers.of_a_planner if plans else answers.of_a_learner)(arguments, items)
    statement = f"result = {call}" if re.search(r"\bresult\b", answer) else call
    if repeats:
        draft.body += [f"for _ in range({arguments.parameter('episodes')}):", f"    {statement}"]
    elif re.fullmatch(r"result(\[\d\])?", answer):
        answer = answer.replace("result", call)
    elif call:
        draft.body.append(statement)
    draft.body.append(f"return {answer}")
    return [(run, "episode" if repeats else ONCE)] if run else []


def _ask_for_each_state(arguments: Arguments) -> agents.Called:
    run = arguments.draft.subject.calls["run"]
    kinds = {one.name: role(one.name, STEP) for one in parameters(run)}
    asked = {name: [kind] for name, kind in kinds.items() if kind in ("state", "action")}
    call = arguments.call(f"student.{run.name}", parameters(run), asked)
    arguments.draft.body.append(f"return lambda state{', action' * (len(asked) > 1)}: {call}")
    return [(run, ONCE)]


def _plays_one_episode(subject: Subject) -> bool:
    loops = (one for one in subject.nodes if isinstance(one, ast.For | ast.While))
    return not calls(walk(loops), "reset")
