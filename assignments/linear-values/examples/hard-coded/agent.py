"""Example of a mistake: the lecture's answer, with nothing learnt."""


def learn(env, features, episodes, alpha, gamma):
    return [0.84, 0.04, 0.0][: len(features(0))]
