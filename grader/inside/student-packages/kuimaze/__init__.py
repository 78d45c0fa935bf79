"""Mazes with the interface of the KUI course's older `kuimaze`: the union of its versions."""

from kuimaze import keyboard, map_generator
from kuimaze.baseagent import BaseAgent, SearchAgent
from kuimaze.gym_wrapper import EasyMaze, EasyMazeEnv, HardMaze, InfEasyMaze, InfHardMaze, MDPMaze
from kuimaze.maze import ACTION, SHOW, Maze, ProbsRoulette
from kuimaze.types import State

__all__ = [
    "ACTION",
    "SHOW",
    "BaseAgent",
    "EasyMaze",
    "EasyMazeEnv",
    "HardMaze",
    "InfEasyMaze",
    "InfHardMaze",
    "MDPMaze",
    "Maze",
    "ProbsRoulette",
    "SearchAgent",
    "State",
    "keyboard",
    "map_generator",
]
