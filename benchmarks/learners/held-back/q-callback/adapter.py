def part(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon, radr):
    robot = student.Robot(n_states, n_actions, alpha, gamma, epsilon, radr)
    for _ in range(episodes):
        action, done = robot.begin(env.reset()[0]), False
        while not done:
            state, reward, terminated, truncated, _ = env.step(action)
            action = robot.respond(state, reward)
            done = terminated or truncated
    return robot
