def planning(student, P, states, actions, gamma, num_iter, min_difference):
    from mdp import MDP

    probs = {s: {a: {} for a in actions(s)} for s in states}
    rewards = {s: {a: {} for a in actions(s)} for s in states}
    for s in states:
        for a in actions(s):
            for p, after, reward, _ in P[s][a]:
                probs[s][a][after] = probs[s][a].get(after, 0) + p
                rewards[s][a][after] = reward
    mdp = MDP(probs, rewards)
    values = student.value_iteration(mdp, None, gamma, num_iter, min_difference)
    return values, lambda s: student.get_optimal_action(mdp, values, s, gamma)


def _train(agent, env, episodes, play):
    for _ in range(episodes):
        play(env, agent)
        agent.epsilon *= 0.99
    return agent.get_qvalue


def q_learning(student, env, episodes, alpha, gamma, epsilon):
    agent = student.QLearningAgent(alpha, epsilon, gamma, env)
    return _train(agent, env, episodes, student.play_and_train)


def expected_sarsa(student, env, episodes, alpha, gamma, epsilon):
    agent = student.EVSarsaAgent(alpha, epsilon, gamma, env)
    return _train(agent, env, episodes, student.play_and_train)


def n_step(student, env, episodes, alpha, gamma, epsilon, n):
    agent = student.NStepSarsaAgent(n, alpha, epsilon, gamma, env)
    return _train(agent, env, episodes, student.play_n_step)
