from collections import namedtuple

import pandas as pd
from matplotlib import pyplot as plt

EpisodeStats = namedtuple("EpisodeStats", ["episode_lengths", "episode_rewards"])


def plot_episode_stats(stats):
    plt.plot(pd.Series(stats.episode_rewards).rolling(10).mean())
    plt.show()
