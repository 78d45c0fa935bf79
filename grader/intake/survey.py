"""The walk through one submission: prune the clutter, enforce the limits, read no file yet."""

import posixpath
import re
from itertools import islice

from grader.core.errors import Refusal
from grader.core.phrases import quoted
from grader.intake import clutter
from grader.intake.archive import Unzipper
from grader.intake.limits import MAX_DEPTH, MAX_FILES
from grader.intake.tree import File, Folder, Link, Node, Special

_ROOTED = re.compile(r"[/\\]|[A-Za-z]:($|[/\\])")


class Survey:
    """The files of a submission by path. A zip, once opened, is a folder of the same name.

    Folders that are almost never the student's work are set aside unwalked, and zips stay
    closed, until the caller has failed to find the entry file without them.
    """

    def __init__(self, root: Folder | File) -> None:
        self.files: dict[str, File] = {}
        self._aside: dict[str, Folder] = {}
        self._unzipper = Unzipper()
        self._count = 0
        self._add("", self._unzipper.open(root) if isinstance(root, File) else root)

    def open_zips(self) -> bool:
        """Replace each zip seen so far by its contents. False if there was none."""
        paths = [path for path in self.files if clutter.is_zip(path)]
        for path in paths:
            self._add(path, self._unzipper.open(self.files.pop(path)))
        return bool(paths)

    def open_set_aside(self) -> None:
        """Walk what was set aside, short of the course's package with its sample agents."""
        aside, self._aside = self._aside, {}
        for path, folder in aside.items():
            if not any(child.name == "__init__.py" for child in _children(folder)):
                self._add(path, folder)

    def _add(self, path: str, folder: Folder) -> None:
        links: dict[str, Link] = {}
        self._walk(path, _children(folder), links)
        for link_path, link in links.items():
            if target := self.files.get(_destination(link_path, link, path)):
                self.files[link_path] = target

    def _walk(self, parent: str, children: list[Node], links: dict[str, Link]) -> None:
        environment = clutter.environment_parts({child.name for child in children})
        for child in _distinct(parent, [c for c in children if c.name not in environment]):
            path = posixpath.join(parent, child.name)
            self._admit(path, child)
            if isinstance(child, File):
                self.files[path] = child
            elif isinstance(child, Folder):
                self._enter(path, child, links)
            elif isinstance(child, Link) and not clutter.is_course_material(child.name):
                links[path] = child

    def _enter(self, path: str, folder: Folder, links: dict[str, Link]) -> None:
        if not clutter.is_course_material(folder.name):
            children = _children(folder)
            if not clutter.is_generated({child.name for child in children}):
                self._walk(path, children, links)
                return
        self._aside[path] = folder

    def _admit(self, path: str, node: Node) -> None:
        self._count += 1
        if self._count > MAX_FILES:
            raise _too_many()
        if node.name == ".." or _ROOTED.match(node.name):
            raise Refusal(f"The path {quoted(path)} leads out of the submission.")
        if path.count("/") > MAX_DEPTH:
            raise Refusal(f"{quoted(path)} is nested more than {MAX_DEPTH} folders deep.")
        if isinstance(node, Special):
            raise Refusal(f"{quoted(path)} is a pipe, socket or device, not a file. Remove it.")


def _children(folder: Folder) -> list[Node]:
    wanted = (child for child in folder.children() if not clutter.is_clutter(child.name))
    children = list(islice(wanted, MAX_FILES + 1))
    if len(children) > MAX_FILES:
        raise _too_many()
    return sorted(children, key=lambda child: child.name)


def _too_many() -> Refusal:
    return Refusal(f"The submission has more than {MAX_FILES:,} files. Hand in only your code.")


def _distinct(parent: str, children: list[Node]) -> list[Node]:
    """A zip can hold one name twice, and no tool agrees on which of the two counts."""
    by_name: dict[str, Node] = {}
    for child in children:
        if by_name.setdefault(child.name, child) is not child:
            path = posixpath.join(parent, child.name)
            raise Refusal(f"The submission holds {quoted(path)} twice. Keep one.")
    return list(by_name.values())


def _destination(path: str, link: Link, root: str) -> str:
    """The path that a link names, which must lie within `root`."""
    target = link.target()
    destination = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    inside = (
        f"{destination}/".startswith(f"{root}/") if root else ".." not in destination.split("/")
    )
    if _ROOTED.match(target) or not inside:
        raise Refusal(f"{quoted(path)} is a link to something outside the submission. Remove it.")
    return destination
