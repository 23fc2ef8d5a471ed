"""Rendering the report's HTML and Markdown templates. Text is escaped, and names are shown as code."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sim.prose import printable, set_off, split_at_names
from sim.reports.page.introductions import StrategiesSheet
from sim.reports.sheet import Block, MoveSheet, Sheet

LONGEST_WORD, LETTERS_ON_A_PHONE = 24, 39


def render_template(name: str, content: Mapping[str, object]) -> bytes:
    is_html = name.endswith(".html")
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=is_html,
        finalize=_html if is_html else _markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "plain": lambda text: escape(printable(text)),
        "with_notes": _with_notes,
        "linked": _html,
    }
    templates.tests |= {
        "moves": lambda block: isinstance(block, MoveSheet),
        "strategies": lambda block: isinstance(block, StrategiesSheet),
        "wide": _is_wide,
    }
    return templates.get_template(f"{name}.jinja").render(content).encode(errors="replace")


def _with_notes(blocks: Iterable[Block]) -> list[list[Block]]:
    """Each sheet with the paragraphs after it, which print keeps together."""
    groups: list[list[Block]] = []
    for block in blocks:
        if isinstance(block, Sheet) or not groups:
            groups.append([])
        groups[-1].append(block)
    return groups


def _is_wide(sheet: Sheet) -> bool:
    """Whether it can't fit a phone without breaking a word or a figure."""
    letters = 0
    for number, (heading, *cells) in enumerate(zip(sheet.columns, *sheet.rows, strict=True)):
        unbroken = cells if number >= sheet.text_columns else " ".join(cells).split()
        letters += 1 + min(LONGEST_WORD, max(map(len, [*heading.split(), *unbroken]), default=0))
    return letters > LETTERS_ON_A_PHONE


def _pieces(text: str) -> list[str]:
    """The text, parted wherever a word that is too long for a table may break: if it can, after a sign."""
    pieces = [""]
    for word in re.split(r"(\s+)", text):
        first, *others = (
            re.findall(r"[^_=,/:.-]{1,16}[_=,/:.-]?|.", word) if len(word) > LONGEST_WORD else [word]
        )
        pieces[-1] += first
        pieces += others
    return pieces


def _html(value: object, anchors: Mapping[str, str] = {}) -> object:
    """Each name that has one of the `anchors` is a link to it."""
    if hasattr(value, "__html__"):
        return value
    html = Markup()
    for number, part in enumerate(_parts(value)):
        text = Markup("<wbr>").join(_pieces(part))
        if number % 2:
            text = Markup("<code>{}</code>").format(text)
            if anchor := anchors.get(set_off(part)):
                text = Markup('<a href="#{}">{}</a>').format(anchor, text)
        html += text
    return html


def _markdown(value: object) -> object:
    if hasattr(value, "__html__"):
        return value
    return "".join(
        f"`{part}`" if number % 2 and re.fullmatch(r"[\w ().,:=/+-]+", part) else _escaped(part)
        for number, part in enumerate(_parts(value))
    )


def _parts(value: object) -> list[str]:
    return list(map(printable, split_at_names(str(value).replace("\n", " "))))


def _escaped(text: str) -> str:
    escaped = re.sub(r"[\\`*\[\]|$~#&]|(?<![a-z])_|_(?![a-z])", r"\\\g<0>", text)
    return escaped.replace("<", "&lt;").replace(">", "&gt;")
