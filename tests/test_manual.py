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


# The tests of the report run that line, and read all that it writes.
@pytest.mark.parametrize("line", re.findall(r"\| `sim (?!report`)(.*)` \|", text_of("README.md")))
def test_the_readmes_table_of_commands(line, cli):
    assert cli(line).status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert all((page.parent / link).exists() for link in re.findall(r"\]\(([^#)]+)", text_of(page)))


def test_ci_runs_the_readmes_test_command():
    assert re.search(r"^.*/pytest$", text_of("README.md"), re.MULTILINE)[0] in text_of(".ci/run")


def test_the_manual_names_every_key_strategy_and_limit():
    assert all(f"| `{key}` |" in text_of("docs/rules.md") for key in KEYS)
    assert all(
        f"| `{listing.name}` |" in text_of("docs/strategies.md")
        for listing in strategies.catalogue()
        if listing.origin == "built-in"
    )
    stated = text_of("docs/commands.md").replace("10^15", f"{10**15:,}").replace("50 MB", "50,000,000")
    assert all(f"{limit:,}" in stated for name, limit in vars(limits).items() if name.isupper())
