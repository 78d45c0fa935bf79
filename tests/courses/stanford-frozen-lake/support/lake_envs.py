"""Registers the course's two lakes with gym."""

from gym.envs.registration import register

for name, slippery in [("Deterministic", False), ("Stochastic", True)]:
    register(
        id=f"{name}-4x4-FrozenLake-v0",
        entry_point="gym.envs.toy_text.frozen_lake:FrozenLakeEnv",
        kwargs={"map_name": "4x4", "is_slippery": slippery},
    )
