"""The report: one self-contained page, its Markdown twin, and every chart and table as a file."""

import base64
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sim.analyses.study import Study, study
from sim.feedback import tracked
from sim.game.keys import spelled
from sim.game.rules import KEYS
from sim.game.variants import switched_off_by
from sim.inputs.sampling import Sampling
from sim.policy.strategy import Matchup
from sim.prose import printable
from sim.reports.export import as_csv
from sim.reports.page.sections import findings, sections
from sim.reports.plots import render
from sim.reports.saving import check_folder, save_folder
from sim.reports.sheet import Sheet
from sim.version import __version__

PAGES = ["index.html", "report.md"]


def write_report(
    folder: Path, games: Sequence[Sequence[Matchup]], sampling: Sampling, options: list[str]
) -> Path:
    """Study each game's matchups and write the report. `options` are those that name the games."""
    check_folder(folder, PAGES, subfolders=["charts", "tables"])
    studies = [study(matchups, sampling) for matchups in tracked("Studying", games)]
    files: dict[str, bytes] = {}
    chapters = [_chapter(each, slug, files) for each, slug in zip(studies, _slugs(studies), strict=True)]
    amount = (
        ["--precision", repr(sampling.precision)] if sampling.precision else ["--games", str(sampling.games)]
    )
    content = {
        "chapters": chapters,
        "seed": sampling.seed,
        "version": __version__,
        "command": printable(shlex.join(["sim", "report", *options, *amount, "--seed", str(sampling.seed)])),
    }
    for name in PAGES:
        files[name] = _templates(name).get_template(f"{name}.jinja").render(content).encode(errors="replace")
    save_folder(folder, files)
    return folder / PAGES[0]


def _chapter(game: Study, slug: str, files: dict[str, bytes]) -> dict[str, Any]:
    """What the templates need of one game. Its charts and tables are added to `files`."""
    matchup, parts = game.matchup, []
    for section in tracked(f"Drawing {slug}", list(sections(game))):
        picture, table = f"charts/{slug}-{section.name}.png", f"tables/{slug}-{section.name}.csv"
        files[picture] = render([section.plot], "png")
        files[table] = as_csv(section.rows).encode(errors="replace")
        embedded = base64.b64encode(files[picture]).decode()
        parts.append(section._asdict() | {"picture": picture, "embedded": embedded, "table": table})
    return {
        "slug": slug,
        "name": matchup.game,
        "findings": findings(game),
        "sections": parts,
        "rules": _rules_sheet(matchup),
    }


def _rules_sheet(matchup: Matchup) -> Sheet:
    """The keys that have an effect, and the dealer who played."""
    rules = matchup.rules
    values = {
        key: spelled(getattr(rules, key)).replace(",", ", ")
        for key in KEYS
        if not switched_off_by(rules, key)
    }
    rows = [[key, value] for key, value in (values | {"dealer": matchup.dealer_name}).items()]
    return Sheet(f"The rules of {matchup.game}", ["rule", "value"], rows, text_columns=2)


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


def _templates(name: str) -> Environment:
    """Everything that a template prints is escaped, unless it is marked safe."""
    return Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=name.endswith(".html"),
        finalize=_markdown_text if name.endswith(".md") else None,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _markdown_text(value: object) -> object:
    if hasattr(value, "__html__"):
        return value
    escaped = re.sub(
        r"[\\`*\[\]|$~#&]|(?<![a-z])_|_(?![a-z])", r"\\\g<0>", printable(str(value).replace("\n", " "))
    )
    return escaped.replace("<", "&lt;").replace(">", "&gt;")
