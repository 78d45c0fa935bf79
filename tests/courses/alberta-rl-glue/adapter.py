def _train(agent, env, episodes, alpha, gamma, epsilon):
    sizes = {"num_states": env.observation_space.n, "num_actions": env.action_space.n}
    agent.agent_init(
        {**sizes, "step_size": alpha, "discount": gamma, "epsilon": epsilon, "seed": 0}
    )
    for _ in range(episodes):
        action, done = agent.agent_start(env.reset()[0]), False
        while not done:
            state, reward, terminated, truncated, _ = env.step(action)
            action = agent.agent_end(reward) if terminated else agent.agent_step(reward, state)
            done = terminated or truncated
    return agent.q


def q_learning(student, env, episodes, alpha, gamma, epsilon):
    return _train(student.QLearningAgent(), env, episodes, alpha, gamma, epsilon)


def expected_sarsa(student, env, episodes, alpha, gamma, epsilon):
    return _train(student.ExpectedSarsaAgent(), env, episodes, alpha, gamma, epsilon)
