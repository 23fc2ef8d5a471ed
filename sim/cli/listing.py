"""`sim list`."""

from sim import strategies
from sim.cli import options as opt
from sim.cli.output import Output
from sim.cli.streams import working
from sim.game.keys import spelled
from sim.game.rules import KEYS
from sim.inputs.rule_files import PRESETS, preset, preset_summary
from sim.reports.sheet import Sheet


def list_(form: opt.Format = None, out: opt.Out = None) -> None:
    """List the rules and strategies that there are."""
    output = Output(form, out)
    with working():
        listings = strategies.catalogue()
    presets = [[name, preset_summary(name)] for name in PRESETS]
    keys = [[key, *(spelled(getattr(preset(name), key)) for name in PRESETS)] for key in KEYS]
    sheets = [
        Sheet("Rules, for --rules", ["name", "game"], presets, text_columns=2),
        Sheet("Rule keys, for --set and rule files", ["key", *PRESETS], keys, text_columns=1 + len(PRESETS)),
        Sheet(
            "Strategies, for --strategy and --dealer",
            ["name", "seat", "from", "what it does"],
            [*map(list, listings)],
            4,
        ),
    ]
    rows = [
        {"kind": "rules", "name": name, "seat": None, "origin": "built-in", "description": text}
        for name, text in presets
    ]
    output.show(rows + [{"kind": "strategy", **listing._asdict()} for listing in listings], sheets)
