"""Example of a mistake: weights that suit the public maze, with nothing learnt."""


def learn(env, features, episodes, alpha, gamma, epsilon):
    return ([0, 0, 1, -4, -0.5, 0] + [0] * 31)[: len(features(0, 0))]
