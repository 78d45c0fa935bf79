"""Stand-ins for libraries that only show things, so that left-over plots and bars cost nothing."""

import dis
import itertools
import os
import sys
import types
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from typing import Any, Self

import numpy as np

from grader.inside.pickling import ByReference

LIBRARIES = """
    IPython PIL colorama imageio ipywidgets matplotlib mpl_toolkits plotly pygame pylab
    pyvirtualdisplay seaborn tkinter tqdm turtle
""".split()

_SAVERS = ("savefig", "save", "imsave", "imwrite", "mimsave", "mimwrite")
_PYPLOT = """
    annotate arrow axes axhline axis axvline bar cla clf close cm colorbar draw errorbar figure
    fill_between gca gcf grid hist imshow ioff ion legend loglog matshow pause pcolor pcolormesh
    plot quiver rc rcParams savefig scatter semilogx semilogy show subplot subplots suptitle text
    tight_layout title xlabel xlim xscale xticks ylabel ylim yscale yticks
""".split()
"""What `from matplotlib.pyplot import *` gives."""


class StandIns:
    """The last place where imports look, so that a real or a student's own module comes first."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        parent = sys.modules.get(name.rpartition(".")[0])
        if name in LIBRARIES or isinstance(parent, _Module):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> types.ModuleType:
        return (_Tqdm if spec.name.partition(".")[0] == "tqdm" else _Module)(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        vars(module)["__version__"] = "0.0.0"
        if module.__name__ in ("pylab", "matplotlib.pyplot", "matplotlib.pylab"):
            vars(module)["__all__"] = _PYPLOT


class Inert(ByReference):
    """Whatever is done with it works, and does nothing. It is empty, false and zero."""

    def __init__(self, *arguments: object, **keywords: object) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return _member(name)

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        decorates = len(arguments) == 1 and isinstance(arguments[0], types.FunctionType)
        return arguments[0] if decorates else Inert()

    def __iter__(self) -> Iterator["Inert"]:
        """As many items as the caller has names for, as in `line, = ax.plot(x)`."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        unpacks = dis.opname[operation] in ("UNPACK_SEQUENCE", "UNPACK_EX")
        return itertools.repeat(self, count if unpacks else 0)

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return (Inert,)

    def __format__(self, specification: str = "") -> str:
        return ""

    def _itself(self, *arguments: object) -> Self:
        return self

    def _zero(self, *arguments: object) -> int:
        return 0

    __repr__ = __format__
    __getitem__ = __enter__ = __neg__ = __abs__ = __round__ = _itself
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = __or__ = _itself
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __ror__ = _itself
    __len__ = __index__ = __setitem__ = __delitem__ = __exit__ = __instancecheck__ = _zero
    __lt__ = __le__ = __gt__ = __ge__ = _zero


def _member(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return _subplots if name == "subplots" else _save if name in _SAVERS else Inert()


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: object) -> Any:
    """The axes come in a real array, since code loops over them and reshapes them."""
    axes = np.empty((nrows, ncols), object)
    axes.fill(Inert())
    if squeeze:
        return Inert(), axes.item() if axes.size == 1 else axes.squeeze()
    return Inert(), axes


def _save(path: object = None, *arguments: object, **keywords: object) -> None:
    """Leave an empty file, which the code may go on to open or remove."""
    if isinstance(path, str | os.PathLike):
        open(path, "wb").close()


class _Module(types.ModuleType):
    def __getattr__(self, name: str) -> Any:
        return _member(name)

    def __call__(self, *arguments: object, **keywords: object) -> Inert:
        """A submodule hides its parent's function of the same name."""
        return Inert()


class Bar(Inert):
    """A progress bar, which passes its items through and counts them."""

    def __init__(
        self,
        iterable: Any = None,
        desc: str = "",
        total: float | None = None,
        *arguments: object,
        initial: float = 0,
        **options: object,
    ) -> None:
        self.iterable, self.desc, self.n = iterable, desc, initial
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:  # type: ignore[override]
        return len(self.iterable) if self.total is None else int(self.total)

    def __bool__(self) -> bool:
        return True

    def update(self, n: float = 1) -> None:
        self.n += n

    def reset(self, total: float | None = None) -> None:
        self.n, self.total = 0, self.total if total is None else total

    @staticmethod
    def write(s: object, file: Any = None, end: str = "\n", nolock: bool = False) -> None:
        print(s, file=file, end=end)


def _trange(*bounds: int, **options: Any) -> Bar:
    return Bar(range(*bounds), **options)


def _tenumerate(iterable: Iterable[Any], start: int = 0, **options: object) -> Iterator[Any]:
    return enumerate(iterable, start)


class _Tqdm(_Module):
    """`tqdm` and each of its submodules."""

    _MEMBERS: dict[str, Any] = {
        **dict.fromkeys(("tqdm", "tqdm_notebook", "tqdm_gui", "tqdm_rich"), Bar),
        **dict.fromkeys(("trange", "tnrange"), _trange),
        "tenumerate": _tenumerate,
        "tzip": lambda *iterables, **options: zip(*iterables, strict=False),
        "tmap": lambda function, *iterables, **options: map(function, *iterables),
        "product": lambda *iterables, repeat=1, **_: itertools.product(*iterables, repeat=repeat),
    }

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return ["tqdm", "trange", "tqdm_notebook", "tnrange"]
        if name.startswith("__"):
            raise AttributeError(name)
        return self._MEMBERS.get(name) or _Tqdm(f"{self.__name__}.{name}")
