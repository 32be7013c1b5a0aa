"""The entry point: finds the commands, and turns bad input into one line and exit status 2."""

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

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would exit with status 1, which here means a clean no.
            silence(sys.stdout.fileno())
            return 141


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="planted")
def planted() -> None:
    """Planted graph coloring and planted clique. Start with `planted demo`.

    Exit status: 0 done; 1 a clean no; 2 bad usage or input; 130 interrupted.
    """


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
        _refuse(error.format_message())
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except OSError as error:
        _refuse(f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error.strerror or str(error))
    except ValueError as error:
        _refuse(str(error))
    except MemoryError:
        _refuse("ran out of memory")
