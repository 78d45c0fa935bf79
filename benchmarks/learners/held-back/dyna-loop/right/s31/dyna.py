import numpy as np


class Model:
    def __init__(self):
        self.known = {}

    def feed(self, state, action, reward, next_state):
        self.known[state, action] = (reward, next_state)

    def sample(self):
        keys = list(self.known)
        key = keys[np.random.randint(len(keys))]
        return (*key, *self.known[key])


def dyna_q(env, num_episodes, planning_steps, step_size, discount, epsilon):
    values = np.zeros((env.observation_space.n, env.action_space.n))
    model = Model()

    def learn(state, action, reward, next_state):
        values[state, action] += step_size * (reward + discount * max(values[next_state]) - values[state, action])

    for _ in range(num_episodes):
        obs, _ = env.reset()
        while True:
            if np.random.rand() < epsilon:
                act = np.random.randint(values.shape[1])
            else:
                act = np.random.choice(np.flatnonzero(values[obs] == values[obs].max()))
            new_obs, reward, goal, timeout, _ = env.step(act)
            learn(obs, act, reward, new_obs)
            model.feed(obs, act, reward, new_obs)
            for _ in range(planning_steps):
                learn(*model.sample())
            if goal or timeout:
                break
            obs = new_obs
    return values
