"""Example of a mistake: nearer is declared better, with nothing learnt."""


def compress(rabbit, grass):
    return max(abs(rabbit[0] - grass[0]), abs(rabbit[1] - grass[1]))


def learn(env, lives, memory, decay):
    return [-distance for distance in range(env.size)]
