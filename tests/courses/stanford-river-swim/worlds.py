from riverswim import RiverSwim


def river(current):
    rewards, transitions = RiverSwim(current).get_model()
    return transitions, rewards
