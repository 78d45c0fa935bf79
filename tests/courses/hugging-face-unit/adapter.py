def train(student, env, episodes, max_steps, alpha, gamma, epsilon, min_epsilon, decay_rate):
    student.env, student.learning_rate, student.gamma = env, alpha, gamma
    table = student.initialize_q_table(env.observation_space.n, env.action_space.n)
    return student.train(episodes, min_epsilon, epsilon, decay_rate, env, max_steps, table)
