"""Help texts, and what a mistyped command line is told."""

import pytest

from planted.cli.main import planted as commands


def test_the_list_of_commands_cuts_no_summary_short(cli):
    listed = cli("--help").out.partition("Commands:")[2]
    assert len(listed.split("\n")) > len(commands.list_commands(None)) and "..." not in listed


@pytest.mark.parametrize("name", commands.list_commands(None))
def test_help_shows_every_option_and_sets_those_for_reading_apart(cli, name):
    own, _, reading = cli(name, "--help").out.partition("Options for reading GRAPH")
    parameters = commands.get_command(None, name).params
    assert all(flag in own + reading for option in parameters for flag in option.opts if flag.startswith("-"))
    assert ("--separator" in reading) == any(parameter.name == "graph" for parameter in parameters)
    assert "--separator" not in own and "--json" in own and "Options:\n  -" in own


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("slove g.col", "Did you mean 'solve'?"),
        ("help", "see `planted --help`"),
        ("solve", "see `planted solve --help`"),
        ("solve g.col 3", "see `planted solve --help`"),
        ("solve g.col -q three", "not a whole number"),
        ("solve g.col -q 0", "at least 1"),
        ("solve g.col --seed -1", "at least 0"),
        ("solve g.col --time-limit 5s", "number of seconds"),
        ("verify g.col c.sol --time-limit -1", "number of seconds"),
    ],
)
def test_a_mistyped_line_is_told_what_was_wanted(cli, line, cause):
    assert cli(*line.split()).refused(cause)


def test_colors_is_the_long_form_of_q(cli):
    assert [cli("solve", "-", "--colors", q, stdin=b"D~{\n").status for q in (4, 5)] == [1, 0]  # K5
