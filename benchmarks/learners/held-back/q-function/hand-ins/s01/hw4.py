"""Homework 4, problem 2."""

import numpy as np


def td_step(old, reward, best_future, step_size, discount):
    surprise = reward + discount * best_future - old
    return old + step_size * surprise


def learn_q(n_games, world, discount, explore, step_size):
    gen = np.random.default_rng()
    width = world.action_space.n
    W = np.zeros((world.observation_space.n, width))
    for game in range(n_games):
        x, _ = world.reset()
        playing = True
        while playing:
            u = gen.integers(width) if gen.random() < explore else W[x].argmax()
            y, payoff, ended, timeout, _ = world.step(u)
            W[x, u] = td_step(W[x, u], payoff, W[y].max(), discount, step_size)
            playing = not (ended or timeout)
            x = y
        if game % 50 == 0:
            print("game", game, "largest value", W.max())
    return W
