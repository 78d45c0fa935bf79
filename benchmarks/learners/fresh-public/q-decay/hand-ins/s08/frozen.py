import numpy as np

SHOW_EVERY = 500


def get_epsilon(t, start, end, decay):
    return end + (start - end) * np.exp(-1. * t * decay)


def train(env, EPISODES, LEARNING_RATE, DISCOUNT, EPS_START, EPS_END, EPS_DECAY):
    size = [env.observation_space.n, env.action_space.n]
    q_table = np.random.uniform(low=-2, high=0, size=size)
    steps_done = 0

    for episode in range(EPISODES):
        discrete_state, _ = env.reset()
        done = False
        if episode % SHOW_EVERY == 0:
            print(episode, steps_done)

        while not done:
            if np.random.random() > get_epsilon(episode, EPS_START, EPS_END, EPS_DECAY):
                # Get action from Q table
                action = np.argmax(q_table[discrete_state])
            else:
                # Get random action
                action = np.random.randint(0, env.action_space.n)
            new_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            steps_done += 1

            current_q = q_table[discrete_state, action]
            if not terminated:
                max_future_q = np.max(q_table[new_state])
                new_q = (1 - LEARNING_RATE) * current_q + LEARNING_RATE * (reward + DISCOUNT * max_future_q)
            else:
                new_q = reward
            q_table[discrete_state, action] = new_q
            discrete_state = new_state

    return q_table
