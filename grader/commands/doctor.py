"""`grader doctor`: what this machine's sandbox really stops."""

import sys
from typing import TYPE_CHECKING

import click

from grader.core.errors import HOST_EXIT_CODE

if TYPE_CHECKING:
    from grader.sandbox.host import Protection


@click.command()
def doctor() -> None:
    """Test this machine's sandbox, and say how to fix it.

    Exits with 0 if a class can be graded safely here, and else with 3.
    """
    from grader.core.versions import versions
    from grader.sandbox import probe
    from grader.sandbox.host import Sandbox

    with Sandbox() as sandbox:
        protection = sandbox.prepare(["kui_rl"]).protection
        findings = probe.findings(sandbox)
    click.echo(", ".join(f"{name} {version}" for name, version in versions().items()))
    click.echo(f"Protection: {protection}\n\nA submission")
    for statement, holds in findings.items():
        mark = click.style("holds", fg="green") if holds else click.style("FAILS", fg="red")
        click.echo(f"  {mark}  {statement}")
    if protection.confined and all(findings.values()):
        click.echo("\nA class can be graded safely here.")
        return
    click.echo(
        f"\n`grader check` works here, but `grader grade` is not safe. {_remedy(protection)}"
    )
    raise click.exceptions.Exit(HOST_EXIT_CODE)


def _remedy(protection: "Protection") -> str:
    from grader.sandbox import launch

    if sys.platform == "linux" and launch.max_landlock() is None:
        return f"Unset {launch.FORCE_VARIABLE}, which turns the sandbox off."
    if sys.platform != "linux":
        return "The sandbox needs Linux: use WSL2, a virtual machine or a CI runner."
    if not protection.seccomp:
        return (
            "It needs seccomp filters on an x86-64 or Arm processor. In a container, allow the "
            "`seccomp` system call."
        )
    if not protection.confined:
        return (
            "There is no Landlock. Use Linux 5.13 or later with `landlock` in the `lsm=` boot "
            "option (in a container, allow the landlock system calls), or grade as root."
        )
    return (
        "A confined process has no privileges, so Python's files must be readable without them: "
        "run as the user who owns them. If they are, please report this output as a fault."
    )
