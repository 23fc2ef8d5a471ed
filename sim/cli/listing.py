"""`sim list`: the presets, rule keys, strategies and counts that can be named."""

from sim import strategies
from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.game.keys import spelled
from sim.game.rules import KEYS, Rules
from sim.game.variants import in_words
from sim.inputs.rule_files import PRESETS, preset
from sim.inputs.toml_files import opening_comment
from sim.prose import listed
from sim.reports.sheet import Sheet


def list_(form: opt.Format = None, out: opt.Out = None) -> None:
    """List the built-in games, rule keys, strategies and counts."""
    from sim.strategies.counts import COUNTS, WORKED_OUT

    output = Output(form, out)
    with working():
        listings = strategies.catalogue()
    presets = [[name, opening_comment(path)] for name, path in PRESETS.items()]
    counts = [[name, opening_comment(path)] for name, path in COUNTS.items()]
    counts += map(list, WORKED_OUT.items())
    keys = [[key, spelled(getattr(Rules, key, "")), _what_the_default_means(key)] for key in KEYS]
    changes = [[name, _changes_in(preset(name))] for name in PRESETS]
    sheets = [
        Sheet("Built-in games, for --rules", ["name", "game"], presets, text_columns=2),
        Sheet("Rule keys, for --set and rule files", ["key", "default", "which means"], keys, text_columns=3),
        Sheet(
            "Where the built-in games differ from those defaults", ["name", "keys"], changes, text_columns=2
        ),
        Sheet(
            "Strategies, for --strategy and --dealer",
            ["name", "seat", "from", "what it does"],
            [*map(list, listings)],
            4,
        ),
        Sheet("Card counts, for --count", ["name", "count"], counts, text_columns=2),
    ]
    rows = [
        {"kind": kind, "name": name, "seat": None, "origin": "built-in", "description": text}
        for kind, named in (("rules", presets), ("count", counts))
        for name, text in named
    ]
    output.show(rows + [{"kind": "strategy", **listing._asdict()} for listing in listings], sheets)


def _changes_in(rules: Rules) -> str:
    """Each key that a preset doesn't leave at its default, with its value."""
    values = {
        key: spelled(getattr(rules, key)) for key in KEYS if getattr(rules, key) != getattr(Rules, key, None)
    }
    if rules.special_hands:
        values["special_hands"] = f"({listed(each.called for each in rules.special_hands)})"
    return " ".join(f"{key}={value}" for key, value in values.items())


def _what_the_default_means(key: str) -> str:
    if key == "cards":
        return "there is no default: list the cards, as in 2..11"
    # The payout for a card trick can be put in words only if there is a trick.
    return in_words(Rules(cards=(1,), card_trick=5 if key == "card_trick_pays" else 0), key)
