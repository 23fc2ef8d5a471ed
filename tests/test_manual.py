"""Every example in the README and the manual runs, and prints what is shown. `...` stands for any text."""

import doctest
import re
import shlex

import pytest
from conftest import ROOT, write

from sim import limits, strategies
from sim.game.rules import KEYS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return (ROOT / page).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples(page, cli):
    names = {}
    for language, code in FENCED.findall(text_of(page)):
        if file := re.match(r"# (\S+\.\w+)\n", code):
            write(file[1], code)
        elif language == "python":
            exec(code, names)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session, clear_globs=False).failed
            )
            names = session.globs
        elif language == "console":
            typed, line, shown = re.fullmatch(
                r"\$ (?:echo (\w+) \| )?sim ([^\n]*)\n(.*)", code, re.DOTALL
            ).groups()
            printed = cli("", *shlex.split(line), typed=f"{typed}\n").out
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
        else:
            assert language in ("sh", "text")  # setting up, which CI and the cluster's tests do


# The report and the audit have tests of their own, which read all that they write.
@pytest.mark.parametrize("line", re.findall(r"\| `sim (?!report`|audit )(.*)` \|", text_of("README.md")))
def test_the_readmes_table_of_commands(line, cli):
    assert cli(line).status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert all((page.parent / link).exists() for link in re.findall(r"\]\(([^#)]+)", text_of(page)))


def test_ci_runs_the_readmes_test_command():
    assert re.search(r"^.*/pytest$", text_of("README.md"), re.MULTILINE)[0] in text_of(".ci/run")


def test_the_manual_names_every_key_and_strategy():
    assert all(f"| `{key}` |" in text_of("docs/rules.md") for key in KEYS)
    assert all(
        f"| `{listing.name}` |" in text_of("docs/strategies.md")
        for listing in strategies.catalogue()
        if listing.origin == "built-in"
    )


# How the table of limits words each one.
LIMITS = {
    "TARGET": "| Target | {} |",
    "DECK": "| Deck | {} cards",
    "CARD_VALUES": "of {} distinct values",
    "REPLACED_CARD_VALUES": "or {} if they go back",
    "SPECIAL_HANDS": "| Special hands | {} in a game",
    "SPECIAL_CARDS": "known by up to {} cards",
    "RETURNS": "| {} returns to an earlier state",
    "GAMES": "| Games dealt for one row | {} |",
    "LIVE_GAMES": "flips its own coins | {} |",
    "ROWS": "| Rows in a sweep | {} |",
    "PANELS": "plots in a picture | {} |",
    "THREADS": "| Threads | {} |",
    "FILE_BYTES": "| Input file | {} bytes",
    "TOML_CHARACTERS": " {} characters in a rule file",
    "CHART_CELLS": " {} cells in a chart",
    "ENTRIES": "| Files in a folder | {},",
    "ENTRY_SECONDS": " {} seconds of processor time",
    "FILE_SECONDS": "| {} seconds to load",
    "COUNT_CELLS": " {} cards times running counts",
    "SHOE_TALLIES": " {} levels times payoffs",
    "READINGS": " {} readings",
    "HANDS": "| An evening | {} hands",
    "MONEY": " {} units",
    "BET_SITUATIONS": " {} situations for a betting function",
    "LISTED_GAMES": "`sim.env` | {} games",
    "ENVIRONMENTS": " {} environments",
    "BETS": " {} bets to choose from",
    "AUDITED_GAMES": "| An audit | {} games",
    "BUILD_SECONDS": " {} seconds of processor time to compile",
    "GAME_SECONDS": "| One game of an audited program | {} seconds of processor time",
    "SILENT_SECONDS": " {} seconds asleep without printing",
    "ASLEEP_SECONDS": " {} asleep in all",
    "GAME_BYTES": " {} bytes printed",
    "GAME_MEGABYTES": " {} megabytes of memory",
    "GAME_PROCESSES": " {} processes",
    "STATES": "| States in a game's table | {} |",
    "POSITIONS": " {} while a choice may still come",
    "PLAYOUT_POSITIONS": " {} after the last",
}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_each_limit_is_stated_in_its_own_words(name):
    table = text_of("docs/commands.md").partition("## Limits")[2]
    table = table.replace("10^15", f"{10**15:,}").replace(" MB", ",000,000 bytes")
    assert LIMITS[name].format(f"{getattr(limits, name):,}") in table
