def part(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon, n):
    agent = student.NStepAgent(n_states, n_actions, alpha, gamma, n)
    for _ in range(episodes):
        states, actions, rewards, done = [env.reset()[0]], [], [], False
        while not done:
            actions.append(agent.select_action(states[-1], epsilon))
            state, reward, terminated, truncated, _ = env.step(actions[-1])
            states.append(state)
            rewards.append(reward)
            done = terminated or truncated
        agent.update(states, actions, rewards, terminated)
    return agent.Q
