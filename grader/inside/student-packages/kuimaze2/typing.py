"""Aliases for annotations."""

from kuimaze2.map import Action, State

Path = list[State]
ActionValues = dict[Action, float]
VTable = dict[State, float]
QTable = dict[State, ActionValues]
Policy = dict[State, Action]
