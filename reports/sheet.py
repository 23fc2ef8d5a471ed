"""A table of text, which a terminal, a page and Markdown can each show."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these come first; the rest are figures


@dataclass(frozen=True)
class MoveSheet(Sheet):
    """A sheet whose figures are moves, to be coloured."""

    # For a page, which has room to explain each sheet by itself.
    across: str = ""  # what the columns go by, such as "the dealer's upcard"
    key: Mapping[str, str] = field(default_factory=dict)  # what each code in it means


Block = Sheet | str  # a str is a paragraph
