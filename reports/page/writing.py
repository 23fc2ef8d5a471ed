"""The report: one self-contained page, its Markdown twin, and every plot and table as a file."""

import base64
import re
import shlex
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from sim.analyses.study import Study, study
from sim.dealing.first_run import start_compiling
from sim.game.rules import Rules
from sim.inputs.sampling import DEFAULT_GAMES, Sampling
from sim.parallel import map_in_parallel, runs_users_code
from sim.policy.strategy import Matchup
from sim.prose import printable, set_off
from sim.reports.export import as_csv
from sim.reports.page import counting
from sim.reports.page.introductions import GLOSSARY, strategies_sheet
from sim.reports.page.markup import render_template
from sim.reports.page.section import Section
from sim.reports.page.sections import findings, sections
from sim.reports.plots.canvas import narrowed, render
from sim.reports.saving import check_folder, save_folder
from sim.version import __version__

PAGES = ["index.html", "report.md"]


class _Chapter(NamedTuple):
    """One game's part of the report, as plain data."""

    content: dict[str, Any]  # for the templates
    files: dict[str, bytes]  # its plots and tables
    left_out: list[str]


def write_report(
    folder: Path,
    games: Sequence[Sequence[Matchup]],
    sampling: Sampling,
    options: list[str],
    left_out: list[str],
) -> Path:
    """Study each game's matchups and write the report. `options` are those that name the games."""
    check_folder(folder, PAGES, subfolders=["charts", "tables"])
    chapters = _chapters(games, sampling)
    files = {path: data for each in chapters for path, data in each.files.items()}
    amount = (
        ["--precision", repr(sampling.precision)] if sampling.precision else ["--games", str(sampling.games)]
    )
    content = {
        "chapters": [each.content for each in chapters],
        "left_out": [*left_out, *(reason for each in chapters for reason in each.left_out)],
        "glossary": GLOSSARY | (counting.GLOSSARY if any(each[0].card_count for each in games) else {}),
        "seed": sampling.seed,
        "version": __version__,
        "command": printable(shlex.join(["sim", "report", *options, *amount, "--seed", str(sampling.seed)])),
    }
    save_folder(folder, files | {name: render_template(name, content) for name in PAGES})
    return folder / PAGES[0]


def _chapters(games: Sequence[Sequence[Matchup]], sampling: Sampling) -> list[_Chapter]:
    """Each gets a process, unless most of the time goes in dealing, which uses every core by itself."""
    start_compiling(for_shoes=games[0][0].card_count is not None)
    deals_little = sampling.precision is None and sampling.games <= DEFAULT_GAMES
    is_shared = deals_little and sampling.threads > 1 and sampling.client is None
    chapters = map_in_parallel(
        "Studying",
        lambda game: _chapter(study(game[0], sampling), game[1]),
        list(zip(games, _slugs([each[0].rules for each in games]), strict=True)),
        only_here=not is_shared or runs_users_code(chain(*games)),
        are_long=True,
    )
    return list(chapters)


def _chapter(game: Study, slug: str) -> _Chapter:
    files: dict[str, bytes] = {}
    name, parts, each_section = set_off(game.matchup.game), [], list(sections(game))
    pictures = map_in_parallel(f"Drawing {slug}", _picture, each_section)
    for section, picture in zip(each_section, pictures, strict=True):
        tables = {section.name: section.rows, **section.more_rows}
        own = {f"charts/{slug}-{section.name}.png": picture} if picture else {}
        own |= {
            f"tables/{slug}-{each}.csv": as_csv(rows).encode(errors="replace")
            for each, rows in tables.items()
        }
        files |= own
        addresses = {path: _data_address(path, data) for path, data in own.items()}
        shown = {"plot_title": section.plot and section.plot.title, "files": addresses}
        parts.append(section._replace(plot=None)._asdict() | shown | {"anchor": f"{slug}-{section.name}"})
    strategies = [row[0] for row in strategies_sheet(game).rows]
    content = {
        "slug": slug,
        "name": name,
        "findings": findings(game),
        "sections": parts,
        "anchors": {each: f"{slug}-strategy-{number}" for number, each in enumerate(strategies, 1)},
    }
    return _Chapter(content, files, game.left_out)


def _data_address(path: str, data: bytes) -> str:
    """An address that holds the file itself, so that the page needs no folder."""
    kind = "image/png" if path.endswith(".png") else "text/csv;charset=utf-8"
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _picture(section: Section) -> bytes:
    return render([narrowed(section.plot)], "png") if section.plot else b""


def _slugs(rules: Sequence[Rules]) -> list[str]:
    """A different file name for each game, which is safe on any system."""
    labels = [Path(each.name).stem + each.label.removeprefix(each.name) for each in rules]
    slugs = [re.sub(r"[^a-z0-9]+", "-", label.lower())[:60].strip("-") or "game" for label in labels]
    return (
        slugs
        if len(set(slugs)) == len(slugs)
        else [f"{number}-{slug}" for number, slug in enumerate(slugs, 1)]
    )
