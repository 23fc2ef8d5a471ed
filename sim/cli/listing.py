"""`sim list`: the presets, rule keys, strategies and counts that can be named."""

from collections import defaultdict

from sim import strategies
from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.game.keys import spelled
from sim.game.rules import KEYS, Rules
from sim.inputs.rule_files import PRESETS, preset
from sim.inputs.toml_files import opening_comment
from sim.prose import listed
from sim.reports.sheet import Sheet


def list_(form: opt.Format = None, out: opt.Out = None) -> None:
    """List the rules and strategies that there are."""
    from sim.strategies.counts import COUNTS, WORKED_OUT

    output = Output(form, out)
    with working():
        listings = strategies.catalogue()
    presets = [[name, opening_comment(path)] for name, path in PRESETS.items()]
    counts = [[name, opening_comment(path)] for name, path in COUNTS.items()]
    counts += map(list, WORKED_OUT.items())
    keys = [[key, spelled(getattr(Rules, key, "")), _in_presets(key)] for key in KEYS]
    sheets = [
        Sheet("Rules, for --rules", ["name", "game"], presets, text_columns=2),
        Sheet("Rule keys, for --set and rule files", ["key", "default", "presets"], keys, text_columns=3),
        Sheet(
            "Strategies, for --strategy and --dealer",
            ["name", "seat", "from", "what it does"],
            [*map(list, listings)],
            4,
        ),
        Sheet("Counts, for --count", ["name", "count"], counts, text_columns=2),
    ]
    rows = [
        {"kind": kind, "name": name, "seat": None, "origin": "built-in", "description": text}
        for kind, named in (("rules", presets), ("count", counts))
        for name, text in named
    ]
    output.show(rows + [{"kind": "strategy", **listing._asdict()} for listing in listings], sheets)


def _in_presets(key: str) -> str:
    """Each value other than the default, with the presets that have it."""
    presets = defaultdict(list)
    for rules in map(preset, PRESETS):
        if (value := getattr(rules, key)) != getattr(Rules, key, None):
            typed = listed(each.called for each in value) if key == "special_hands" else spelled(value)
            presets[typed].append(rules.name)
    return "; ".join(f"{typed} in {listed(names)}" for typed, names in presets.items())
