def three_states():
    return {
        "s0": {
            "a0": [(0.6, "s0", 0, False), (0.4, "s2", 0, False)],
            "a1": [(1.0, "s2", -0.5, False)],
        },
        "s1": {
            "a0": [(0.7, "s0", 4, False), (0.3, "s2", 0, False)],
            "a1": [(0.9, "s1", 0.2, False), (0.1, "s2", 0, False)],
        },
        "s2": {
            "a0": [(0.5, "s0", 0, False), (0.5, "s2", 0, False)],
            "a1": [(0.3, "s0", -1, False), (0.4, "s1", 0, False), (0.3, "s2", 0, False)],
        },
    }
