import random
import gymnasium as gym

ALPHA, GAMMA, EPSILON = 0.5, 0.9, 0.1

def best_action(q, state, actions):
    top = max(q.get((state, a), 0.0) for a in actions)
    return random.choice([a for a in actions if q.get((state, a), 0.0) == top])

def run_episode(env, q, learn=True):
    actions = range(env.action_space.n)
    state, _ = env.reset()
    total = 0
    while True:
        action = random.choice(actions) if learn and random.random() < EPSILON else best_action(q, state, actions)
        new_state, reward, terminated, truncated, _ = env.step(action)
        if learn:
            future = 0 if terminated else max(q.get((new_state, a), 0.0) for a in actions)
            q[state, action] = (1 - ALPHA) * q.get((state, action), 0.0) + ALPHA * (reward + GAMMA * future)
        total, state = total + reward, new_state
        if terminated or truncated:
            return total

if __name__ == "__main__":
    env, q = gym.make("Taxi-v3"), {}
    for i in range(2000):
        run_episode(env, q)
