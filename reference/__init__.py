"""Reinforcement learning on small worlds, with no knowledge of grading."""
