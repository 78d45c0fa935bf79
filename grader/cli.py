"""The `grader` command. Each subcommand is the module of its name in `grader.commands`."""

import atexit
import gc
import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

import grader
from grader.core.errors import HOST_EXIT_CODE, USAGE_EXIT_CODE, HostError, UsageError


class _Commands(click.Group):
    """Imports only the subcommand that is called, and gives every error its exit code."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (Path(__file__).parent / "commands").glob("[a-z]*.py")
        return sorted(module.stem for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        members = vars(importlib.import_module(f"grader.commands.{cmd_name}")).values()
        return next(
            one for one in members if isinstance(one, click.Command) and one.name == cmd_name
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except (UsageError, HostError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(USAGE_EXIT_CODE if isinstance(error, UsageError) else HOST_EXIT_CODE)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)
        except Exception:  # Python's own exit code, 1, would read as "the submission failed".
            sys.excepthook(*sys.exc_info())
            ctx.exit(HOST_EXIT_CODE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(grader.__version__, prog_name="maze-grader")
def main() -> None:
    """Grade reinforcement-learning assignments."""
    # The matrices are small, so threads would only slow start-up and the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every package.
    gc.set_threshold(50_000)  # Importing makes many objects and no garbage.
    atexit.register(gc.freeze)  # Collecting at the exit took a fifth of a short command's time.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
