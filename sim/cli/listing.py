"""`sim list`: the presets, rule keys, strategies and counts that can be named."""

from sim import strategies
from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.game.keys import spelled
from sim.game.rules import KEYS, Rules
from sim.inputs.rule_files import PRESETS, preset
from sim.inputs.toml_files import opening_comment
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
    keys = [[key, *(_briefly(preset(name), key) for name in PRESETS)] for key in KEYS]
    sheets = [
        Sheet("Rules, for --rules", ["name", "game"], presets, text_columns=2),
        Sheet("Rule keys, for --set and rule files", ["key", *PRESETS], keys, text_columns=1 + len(PRESETS)),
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


def _briefly(rules: Rules, key: str) -> str:
    names = ", ".join(each.called for each in rules.special_hands) if key == "special_hands" else ""
    return names or spelled(getattr(rules, key))
