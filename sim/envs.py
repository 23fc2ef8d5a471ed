"""Importing this registers every preset with Gymnasium, under a name such as `sim/casino-v0`."""

from gymnasium import register

from sim.inputs.rule_files import PRESETS

for _name in PRESETS:
    register(
        f"sim/{_name}-v0",
        entry_point="sim.api.environments:Environment",
        vector_entry_point="sim.api.environments:Environments",
        kwargs={"rules": _name},
    )
