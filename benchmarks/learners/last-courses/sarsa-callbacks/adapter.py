def part(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon):
    agent = student.SarsaAgent()
    agent.agent_init({"num_states": n_states, "num_actions": n_actions, "step_size": alpha,
                      "discount": gamma, "epsilon": epsilon})
    for _ in range(episodes):
        action, done = agent.agent_start(env.reset()[0]), False
        while not done:
            state, reward, terminated, truncated, _ = env.step(action)
            action = agent.agent_end(reward) if terminated else agent.agent_step(reward, state)
            done = terminated or truncated
    return agent.q
