"""The report: one self-contained page, its Markdown twin, and every plot and table as a file."""

import base64
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.analyses.study import Study, study
from sim.feedback import tracked
from sim.inputs.sampling import Sampling
from sim.parallel import map_in_parallel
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


def write_report(
    folder: Path,
    games: Sequence[Sequence[Matchup]],
    sampling: Sampling,
    options: list[str],
    left_out: list[str],
) -> Path:
    """Study each game's matchups and write the report. `options` are those that name the games."""
    check_folder(folder, PAGES, subfolders=["charts", "tables"])
    studies = [study(matchups, sampling) for matchups in tracked("Studying", games)]
    files: dict[str, bytes] = {}
    amount = (
        ["--precision", repr(sampling.precision)] if sampling.precision else ["--games", str(sampling.games)]
    )
    content = {
        "chapters": [
            _chapter(each, slug, files) for each, slug in zip(studies, _slugs(studies), strict=True)
        ],
        "left_out": [*left_out, *(reason for each in studies for reason in each.left_out)],
        "glossary": GLOSSARY | (counting.GLOSSARY if any(each.counting for each in studies) else {}),
        "seed": sampling.seed,
        "version": __version__,
        "command": printable(shlex.join(["sim", "report", *options, *amount, "--seed", str(sampling.seed)])),
    }
    save_folder(folder, files | {name: render_template(name, content) for name in PAGES})
    return folder / PAGES[0]


def _chapter(game: Study, slug: str, files: dict[str, bytes]) -> dict[str, Any]:
    """What the templates need of one game. Its plots and tables are added to `files`."""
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
        parts.append(section._asdict() | {"anchor": f"{slug}-{section.name}", "files": addresses})
    strategies = [row[0] for row in strategies_sheet(game).rows]
    return {
        "slug": slug,
        "name": name,
        "findings": findings(game),
        "sections": parts,
        "anchors": {each: f"{slug}-strategy-{number}" for number, each in enumerate(strategies, 1)},
    }


def _data_address(path: str, data: bytes) -> str:
    """An address that holds the file itself, so that the page needs no folder."""
    kind = "image/png" if path.endswith(".png") else "text/csv;charset=utf-8"
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _picture(section: Section) -> bytes:
    return render([narrowed(section.plot)], "png") if section.plot else b""


def _slugs(studies: Sequence[Study]) -> list[str]:
    """A different file name for each game, which is safe on any system."""
    rules = [each.matchup.rules for each in studies]
    labels = [Path(each.name).stem + each.label.removeprefix(each.name) for each in rules]
    slugs = [re.sub(r"[^a-z0-9]+", "-", label.lower())[:60].strip("-") or "game" for label in labels]
    return (
        slugs
        if len(set(slugs)) == len(slugs)
        else [f"{number}-{slug}" for number, slug in enumerate(slugs, 1)]
    )
