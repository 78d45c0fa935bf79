"""Right: a numpy table, ties in action order, and a state picked before its action."""

import random

import numpy as np


def learn(env, steps, planning_steps, alpha, gamma, epsilon):
    q = np.zeros((env.observation_space.n, env.action_space.n), np.float32)
    memory, planned = {}, []
    while env.steps_left:
        state, done = env.reset()[0], False
        while env.steps_left and not done:
            explores = random.random() < epsilon
            action = env.action_space.sample() if explores else int(q[state].argmax())
            next_state, reward, terminated, truncated, _ = env.step(action)
            memory.setdefault(state, {})[action] = reward, next_state, terminated

            states = random.choices(list(memory), k=planning_steps)
            recalled = [(s, random.choice(list(memory[s]))) for s in states]
            for s, a in [(state, action), *recalled]:
                paid, to, ended = memory[s][a]
                future = 0 if ended else max(q[to].tolist())
                q[s, a] = (1 - alpha) * q.item(s, a) + alpha * (paid + gamma * future)
            planned += recalled
            state, done = next_state, terminated or truncated
    return q, planned
