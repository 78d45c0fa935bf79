TRACK = ["....", "....", "##..", "##.."]
SHAPE = (4, 4, 2, 2)
START, FINISH = (0, 0, 0, 0), (3, 3, 0, 0)


def move(state, action):
    """The next state, and whether the car has finished. A crash puts it back at the start."""
    if state == FINISH:
        return state, True
    row, column, down, right = state
    down = min(max(down + action // 3 - 1, 0), 1)
    right = min(max(right + action % 3 - 1, 0), 1)
    row, column = row + down, column + right
    if row > 3 or column > 3 or TRACK[row][column] == "#":
        return START, False
    return (FINISH, True) if row == 3 else ((row, column, down, right), False)


class RaceTrackEnv:
    def reset(self):
        self.state = START
        return self.state, {}

    def step(self, action):
        self.state, done = move(self.state, action)
        return self.state, -1.0, done, False, {}
