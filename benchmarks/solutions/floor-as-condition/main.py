import gym
from brain import Agent
if __name__ == "__main__":
    env = gym.make("FrozenLake-v0")
    agent = Agent(lr=0.001, gamma=0.9, eps_start=1.0, eps_end=0.01, eps_dec=0.9999995, n_actions=4, n_states=16)
    for i in range(500000):
        done, observation = False, env.reset()
        while not done:
            action = agent.choose_action(observation)
            observation_, reward, done, info = env.step(action)
            agent.learn(observation, action, reward, observation_)
            observation = observation_
