"""A table of text, which a terminal, a page and Markdown can each show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these come first; the rest are figures


@dataclass(frozen=True)
class MoveSheet(Sheet):
    """A sheet whose figures are moves, to be coloured."""


Block = Sheet | str  # a str is a paragraph
