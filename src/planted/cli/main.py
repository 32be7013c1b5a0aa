"""The entry point: finds the commands, and turns bad input into one line and exit status 2."""

import difflib
import importlib
import io
import os
import pkgutil
import sys
import warnings
from typing import Any, NoReturn

import click

from planted.cli import commands
from planted.cli.output import _as_text, note
from planted.runtime.signals import silence, terminations_as_interrupts


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{cmd_name}").command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        names = self.list_commands(ctx)
        if args[0] not in names and not ctx.resilient_parsing:
            similar = "".join(f" Did you mean '{name}'?" for name in difflib.get_close_matches(args[0], names, 1))
            ctx.fail(f"No such command {args[0]!r}.{similar}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit with status 1, which here means "no".
            silence(sys.stdout.fileno())
            return 141


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="planted")
def planted() -> None:
    """Color graphs, find cliques, and prove how good the answers are. Also make and study random graphs with a
    coloring or cliques hidden ("planted") in them.

    \b
    To start:
      planted demo                        see it work
      planted solve GRAPH -o colors.csv   color a graph of your own
      planted COMMAND --help              read about a command

    Exit status: 0 done; 1 the goal was not reached, or a claim is false; 2 bad usage or input; 130 interrupted.

    Numbered theorems are those of "Is Planted Coloring Easier than Planted Clique?" (arXiv:2303.00252).
    """


def _with_pointer(error: click.ClickException) -> str:
    """click's message, and where to read on unless it already says which value is wrong."""
    names_value = isinstance(error, click.BadParameter) and not isinstance(error, click.MissingParameter)
    if isinstance(error, click.UsageError) and error.ctx and not names_value:
        return f"{error.format_message()} (see `{error.ctx.command_path} --help`)"
    return error.format_message()


def _refuse(cause: str) -> NoReturn:
    click.echo(f"planted: {_as_text(' '.join(cause.split()))}", err=True)
    sys.exit(2)


def main(arguments: list[str] | None = None) -> NoReturn:
    """Run the command line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A narrow encoding must not lose the result.
    try:
        with warnings.catch_warnings(), terminations_as_interrupts():
            warnings.showwarning = lambda message, *_, **__: note(str(message))
            sys.exit(planted.main(arguments, "planted", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _refuse(_with_pointer(error))
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except OSError as error:
        _refuse(f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error.strerror or str(error))
    except ValueError as error:
        _refuse(str(error))
    except MemoryError:
        _refuse("ran out of memory")
