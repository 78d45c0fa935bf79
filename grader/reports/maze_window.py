"""The part of a grid that a report draws: all of it, or what fits around the cell that matters."""

from dataclasses import dataclass
from typing import Self

from grader.core.records import Grid
from grader.figures.kinds import GridFigure

_LETTERS = {"S": "the start", "G": "a goal", "D": "a danger", "C": "the cliff"}


@dataclass(frozen=True)
class Window:
    grid: Grid
    rows: range
    columns: range

    @classmethod
    def around(cls, grid: Grid, state: int, side: int) -> Self:
        """At most `side` cells each way."""
        row, column = grid.cells[state]
        height, width = len(grid.layout), len(grid.layout[0])
        return cls(grid, _around(row, height, side), _around(column, width, side))

    @classmethod
    def of(cls, figure: GridFigure, side: int) -> Self:
        """Around the first marked state, or else the start."""
        world = figure.world
        assert world.layout and world.cells
        marked = (state for panel in figure.panels for state in panel.marked)
        grid = Grid.model_construct(layout=world.layout, cells=world.cells)
        return cls.around(grid, next(marked, int(world.model.start.argmax())), side)

    @property
    def note(self) -> str:
        """Empty if the whole grid is shown."""
        height, width = len(self.grid.layout), len(self.grid.layout[0])
        if (len(self.rows), len(self.columns)) == (height, width):
            return ""
        return (
            f"Of {height} rows and {width} columns, this shows rows {self.rows[0]} to "
            f"{self.rows[-1]} and columns {self.columns[0]} to {self.columns[-1]}."
        )

    @property
    def legend(self) -> str:
        """What the letters in it mean."""
        shown = "".join(self.layout())
        meanings = [f"{letter} is {name}" for letter, name in _LETTERS.items() if letter in shown]
        return f"{', '.join(meanings)}." if meanings else ""

    def layout(self) -> list[str]:
        return [self.grid.layout[row][self.columns.start : self.columns.stop] for row in self.rows]

    def places(self) -> dict[int, tuple[int, int]]:
        """The row and column, within the window, of each state that it shows."""
        return {
            state: (row - self.rows.start, column - self.columns.start)
            for state, (row, column) in enumerate(self.grid.cells)
            if row in self.rows and column in self.columns
        }


def _around(centre: int, size: int, side: int) -> range:
    first = max(0, min(centre - side // 2, size - side))
    return range(first, min(size, first + side))
