import numpy as np, gymnasium as gym

class LinearSchedule:
    def __init__(self, start, end, duration):
        self.start, self.end, self.duration = start, end, duration
    def value(self, t):
        return self.start + min(t / self.duration, 1.0) * (self.end - self.start)

def q_learning(env, num_steps, gamma, step_size, exploration_schedule):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    s, _ = env.reset()
    for t in range(num_steps):
        a = env.action_space.sample() if np.random.rand() < exploration_schedule.value(t) else Q[s].argmax()
        s2, r, term, trunc, _ = env.step(a)
        Q[s, a] += step_size * (r + gamma * Q[s2].max() * (not term) - Q[s, a])
        s = env.reset()[0] if term or trunc else s2
    return Q

if __name__ == "__main__":
    q_learning(gym.make("CliffWalking-v1"), 50000, 0.99, 0.5, LinearSchedule(1.0, 0.1, 2000))
