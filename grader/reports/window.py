"""The part of a grid that a report draws: all of it, or what fits around the cell that matters."""

from dataclasses import dataclass

from grader.figures.kinds import GridFigure
from reference.model import World


@dataclass(frozen=True)
class Window:
    world: World
    rows: range
    columns: range

    @classmethod
    def of(cls, figure: GridFigure, side: int) -> "Window":
        """At most `side` cells each way, around the first marked state or else the start."""
        world = figure.world
        assert world.layout and world.cells
        marked = (state for panel in figure.panels for state in panel.marked)
        row, column = world.cells[next(marked, int(world.model.start.argmax()))]
        height, width = len(world.layout), len(world.layout[0])
        return cls(world, _around(row, height, side), _around(column, width, side))

    @property
    def note(self) -> str:
        """Empty if the whole grid is shown."""
        assert self.world.layout
        height, width = len(self.world.layout), len(self.world.layout[0])
        if (len(self.rows), len(self.columns)) == (height, width):
            return ""
        return (
            f"Of {height} rows and {width} columns, this shows rows {self.rows[0]} to "
            f"{self.rows[-1]} and columns {self.columns[0]} to {self.columns[-1]}."
        )

    def layout(self) -> list[str]:
        assert self.world.layout
        return [self.world.layout[row][self.columns.start : self.columns.stop] for row in self.rows]

    def places(self) -> dict[int, tuple[int, int]]:
        """The row and column, within the window, of each state that it shows."""
        return {
            state: (row - self.rows.start, column - self.columns.start)
            for state, (row, column) in enumerate(self.world.cells or ())
            if row in self.rows and column in self.columns
        }


def _around(centre: int, size: int, side: int) -> range:
    first = max(0, min(centre - side // 2, size - side))
    return range(first, min(size, first + side))
