"""How people write the moves, headings, titles, states and legends of a chart."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sim.game.moves import Move
from sim.inputs.numbers import read_number
from sim.policy.vocabulary import move_named, sight_named

Choices = tuple[str, ...]  # names of moves, in order of preference; none leaves a pair to its total's row
Mix = dict[Choices, float]  # the chance of each. Most cells have one, with a chance of 1

MOVES = [str(move) for move in Move]
SPLIT_IF_DAS = "split-if-das"  # the move of a pair that splits only where a split hand may double
KNOWN_HEADINGS = "total, upcard, soft, pair, cards or move"
BLANKS = ("", "-", ".", "n/a", "na", "bj")
YES = ("true", "1", "yes", "y", "t", "soft")
NO = ("false", "0", "no", "n", "f", "hard")

_CODES: dict[str, Choices] = {
    "dh": ("double", "hit"),
    "ds": ("double", "stand"),
    **dict.fromkeys(["rh", "uh", "srh", "suh"], ("surrender", "hit")),
    **dict.fromkeys(["rs", "us", "srs", "sus"], ("surrender", "stand")),
    **dict.fromkeys(["rp", "up", "srp", "sup", "rsp", "usp"], ("surrender", "split")),
    **dict.fromkeys(["ph", "p/h"], (SPLIT_IF_DAS, "hit")),
    **dict.fromkeys(["pd", "p/d"], (SPLIT_IF_DAS, "double")),
    **dict.fromkeys(["ps", "p/s"], (SPLIT_IF_DAS, "stand")),
    **dict.fromkeys(["y", "yes"], ("split",)),
    **dict.fromkeys(["n", "no"], ()),
    "y/n": (SPLIT_IF_DAS,),
}
# Around the moves in a cell. A word may be joined to the next, as in DoubleOrHit.
_FILLER = r"down|or(?=\b|hit|stand|split)|else|always|otherwise|if (not )?(allowed|possible|permitted)"
_IF_DAS = r"split (only )?if (das|doubl\w+ after (a )?split\w*)( is)?( allowed| offered| permitted)?"
_CHANCE = r"chances?|probability|prob|pr|pct|percent|rate|frequency|freq|p"
# A heading for an action's number has these around the action's name, as in EV_Stand or chance of hitting.
_ABOUT_AN_ACTION = rf"(?:should|action|expected|value|reward|ev|q|of|to|if|{_CHANCE})*"
_COLUMNS = {
    "move": r"(best)?(action|move)|policy|decision|play",
    # This gives the move only where no other column does.
    "best": r"(best|optimal|correct|recommended|basic)(action|move|policy|decision|play|strategy)?|strategy",
    "section": r"(player|hand)?(group|type|kind|category)",
    "pair": r"(is)?pair(rank|card)?",
    "state": r"state|observation|obs",
    "hard": r"(is)?hard(hand)?",
    "natural": r"natural",
    "doubled": r"(is)?doubled",
    "after_split": r"aftersplit",
    "holding": r"holding",
    "cards": r"(n|num|numberof)?cards|card(count|sinhand)|handsize",
    "dealer_total": r"dealers?(total|sum|score|hand|points)|(total|sum|score|hand|points)dealer",
    "dealer_soft": r"dealers?(is)?soft",
    # Beside the synonyms that functions share, these are clear only as headings.
    "total": r"(player)?(points|handvalue|handtotal)|(total|sum|score|hand|points|value)player",
    "upcard": r"dealers?(up)?(card)?value|(value|card|upcard)dealer",
    "soft": r"softhand",
}
_SECTIONS = {
    "hard": r"hard|(no|without)use?ableace",
    "soft": r"soft|(with)?use?ableace",
    "pair": r"pairs?|splits?",
    "surrender": r"(late|early)?surrender",
}


def plain(value: object) -> str:
    """What was typed, before a program saved 16 as 1.6e+01, or a spreadsheet took 2-6 for a date."""
    text = "" if value is None else " ".join(str(value).lower().replace("–", "-").split())
    if date := re.fullmatch(r"\d{4}-(\d\d)-(?!01)(\d\d) 00:00:00", text):  # 1 May 2017 may have been 5-17
        return "-".join(map(str, sorted(map(int, date.groups()))))
    is_whole = re.fullmatch(r"\d{1,9}(\.\d*)?(e\+0?\d)?", text) and float(text).is_integer()
    return str(int(float(text))) if is_whole else text


@lru_cache(maxsize=4096)
def column_named(heading: str) -> str | None:
    """Our name for a column of a list: `dealer_card` is `upcard`, and `EV_Hit` is `hit`."""
    letters = re.sub(r"[^a-z0-9]", "", heading)
    if re.fullmatch(r"(q|action)[0-4]", letters):
        return letters[-1]
    action = re.fullmatch(rf"{_ABOUT_AN_ACTION}([a-z]{{3,}}?)(?:t?ing)?{_ABOUT_AN_ACTION}", letters[:40])
    if action and (move := move_named(action[1])) is not None:
        return str(move)
    return next((name for name in _COLUMNS if re.fullmatch(_COLUMNS[name], letters)), sight_named(heading))


def section_named(title: str) -> str:
    """The section that a title such as "Soft totals" begins, if any."""
    letters = re.sub(r"\(.*\)|[\W_]", "", title[:200])
    subject = re.sub(r"(totals?|hands?|splitting)$", "", letters)
    return next((name for name in _SECTIONS if re.fullmatch(_SECTIONS[name], subject)), "")


def read_state(key: str) -> list[str]:
    """The parts of a state such as `(16, 10, False)`, and perhaps an action, however they became text."""
    text, part = re.sub(r"np\.([a-z]+\d+|bool_?)?", "", key), r"\d+|true|false|(?<=')[a-z]+(?='\)$)"
    parts = re.findall(part, text)
    return parts if len(parts) >= 2 and not re.sub(rf"{part}|[\s()\[\],;_|']", "", text) else []


@lru_cache(maxsize=4096)
def read_choices(cell: str) -> Choices | None:
    """The moves in a cell such as `H`, `Dh`, `double down/hit` or `double_else_hit`."""
    text = re.sub(r"(?<=[a-z])[_-](?=[a-z])", " ", cell[:99])
    text = re.sub(_FILLER, " ", re.sub(_IF_DAS, SPLIT_IF_DAS, text)).strip(" *")
    if text in _CODES:
        return _CODES[text]
    rest = text.removeprefix(SPLIT_IF_DAS)
    moves = [move_named(word) for word in re.findall(r"[^\s/,()]+", rest)]
    # Hitting and standing need no fallback, and a pair that can't split can't surrender either.
    # So H/S and P/R mean something that we don't know.
    if None in moves or {Move.HIT, Move.STAND} & {*moves[:-1]} or re.fullmatch("s?p/s?r", text):
        return None
    return (*[SPLIT_IF_DAS] * (rest != text), *map(str, moves)) or None


def read_chance(cell: str) -> float | None:
    number = read_number({"true": "1", "false": "0"}.get(cell, cell.rstrip("*")))
    return number if number is not None and 0 <= number <= 1 else None


@lru_cache(maxsize=4096)
def read_mix(cell: str) -> Mix | None:
    """Moves in words, or a chance for each of several, as in `double/hit 0.5 stand 0.5`."""
    if (choices := read_choices(cell)) is not None:
        return {choices: 1.0}
    *parts, rest = re.split(r"[ :=]+([\d.][\d.e%-]*)[,; ]*", cell[:500].rstrip("*"))
    mix: Mix = {}
    for name, number in zip(parts[::2], parts[1::2], strict=True):
        choices, chance = read_choices(name), read_chance(number)
        if rest or choices is None or chance is None:
            return None
        mix[choices] = mix.get(choices, 0) + chance
    return as_chances(mix)


def is_move(cell: str) -> bool:
    return read_mix(cell) is not None or read_chance(cell) is not None


def as_chances(numbers: Mix) -> Mix | None:
    """The numbers as chances, if they add up to 1 but for rounding."""
    total = sum(numbers.values())
    are_chances = abs(total - 1) < 0.011 and min(numbers.values()) >= 0
    return {choices: number / total for choices, number in numbers.items() if number} if are_chances else None


def read_legend(text: str) -> dict[str, str]:
    """The codes that a text explains, as in `1 = stand and 0 = hit`, `hit: 0` or `X: surrender, else hit`."""
    if re.match(rf"\W*({_CHANCE})[\W_]+(of )?(stand|stick|stay)", text):  # a title for chances
        return {"1": "stand"}
    text = re.sub(r"\band\b|[.;'{}]", "", text[:999]).replace("true", "1").replace("false", "0")
    parts = re.split(r"([\w/]+) ?(?:[=:]|->| means )", text)
    legend = {}
    for left, right in zip(parts[1::2], (part.strip(" ,") for part in parts[2::2]), strict=True):
        code, meaning = (right.strip("()"), left) if right.strip("()").isdigit() else (left, right)
        if moves := _new_meaning(code, meaning):
            legend[code] = moves
    return legend


def _new_meaning(code: str, meaning: str) -> str:
    """What a legend makes a code mean, unless that is what it means anyway, as in `Ds = double`."""
    usual = read_choices(code) or ()
    if moves := read_choices(meaning) or read_choices(re.sub(r"\(.*\)", "", meaning)):
        return "" if moves == usual[: len(moves)] else "/".join(moves)
    # Words that we can't read are kept if they plainly aren't the usual meaning, so that the code is refused.
    first = meaning.partition(" ")[0]
    differs = first in MOVES and len(code) <= 3 and not (usual and usual[0].startswith(first))
    return meaning if differs and code not in MOVES and not code.isdigit() else ""


def read_order(names: Sequence[object]) -> dict[str, str]:
    """The legend that a list of moves gives, by numbering them from 0."""
    moves = [move_named(str(name)) for name in names]
    is_order = None not in moves and len(set(moves)) == len(moves) > 1
    return {str(number): str(move) for number, move in enumerate(moves)} if is_order else {}
