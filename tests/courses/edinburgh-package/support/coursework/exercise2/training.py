def train(agent, env, total_steps, whole_episodes):
    step = 0
    while step < total_steps:
        (obs, _), done = env.reset(), False
        obses, actions, rewards = [], [], []
        while not done:
            agent.schedule_hyperparameters(step, total_steps)
            action = agent.act(obs)
            n_obs, reward, terminated, truncated, _ = env.step(action)
            done, step = terminated or truncated, step + 1
            obses.append(obs)
            actions.append(action)
            rewards.append(reward)
            if not whole_episodes:
                agent.learn(obs, action, reward, n_obs, done)
            obs = n_obs
        if whole_episodes:
            agent.learn(obses, actions, rewards)
    return agent.q_table
