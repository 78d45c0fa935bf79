import matplotlib.pyplot as plt
import numpy as np


def plot_values(values):
    plt.imshow(np.reshape(values, (4, 12)))
    plt.show()
