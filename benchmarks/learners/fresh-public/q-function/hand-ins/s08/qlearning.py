import numpy as np
import gymnasium as gym


def q_learning(environment, episodes, alpha, gamma, epsilon):
    # We initialize the Q-table
    qtable = np.zeros((environment.observation_space.n, environment.action_space.n))
    outcomes = []

    for _ in range(episodes):
        state, _info = environment.reset()
        done = False
        # By default, we consider our outcome to be a failure
        outcomes.append("Failure")

        while not done:
            # Choose the action with the highest value in the current state
            if np.random.random() >= epsilon:
                action = np.argmax(qtable[state])
            else:
                action = environment.action_space.sample()

            new_state, reward, terminated, truncated, _info = environment.step(action)
            done = terminated or truncated

            # Update Q(s,a)
            qtable[state, action] = qtable[state, action] + \
                alpha * (reward + gamma * (np.max(qtable[new_state]) - qtable[state, action]))
            if reward > 0:
                outcomes[-1] = "Success"

    return qtable


if __name__ == "__main__":
    lake = gym.make("FrozenLake-v1", is_slippery=False)
    print(q_learning(lake, 1000, 0.5, 0.9, 0.1))
