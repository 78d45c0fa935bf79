def evaluate(policy, env, discount, step_size, num_episodes):
    v = [0.0] * env.observation_space.n
    snapshots = [list(v)]  # for the plot in the report
    count = 0
    while count < num_episodes:
        here = env.reset()
        while True:
            there, reward, finished, _ = env.step(policy(here))
            sample = reward + discount * v[there]
            v[here] = (1 - step_size) * v[here] + step_size * sample
            if finished:
                break
            here = there
        snapshots.append(list(v))
        count += 1
    return snapshots[-1]
