def value_iteration(student, transitions, transition_rewards, gamma, theta):
    from coursework.exercise1.mdp import MDP

    return student.ValueIteration(MDP(transitions, transition_rewards), gamma).solve(theta)


def q_learning(student, env, steps, alpha, gamma, epsilon):
    from coursework.exercise2.training import train

    spaces = {"action_space": env.action_space, "obs_space": env.observation_space}
    agent = student.QLearningAgent(alpha=alpha, gamma=gamma, epsilon=epsilon, **spaces)
    return train(agent, env, steps, whole_episodes=False)


def monte_carlo(student, env, steps, gamma, epsilon):
    from coursework.exercise2.training import train

    spaces = {"action_space": env.action_space, "obs_space": env.observation_space}
    agent = student.MonteCarloAgent(gamma=gamma, epsilon=epsilon, **spaces)
    return train(agent, env, steps, whole_episodes=True)
