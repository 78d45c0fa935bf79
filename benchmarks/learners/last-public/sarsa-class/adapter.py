def part(student, env, episodes, alpha, gamma, epsilon):
    agent = student.SarsaAgent(env, alpha, gamma, epsilon)
    agent.train(episodes)
    return agent.Q
