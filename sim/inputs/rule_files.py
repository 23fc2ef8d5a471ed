"""Loading rules from a preset's name, a TOML file or a Gymnasium environment."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.game.rules import DECKS, KEY_FOR_TERM, KEYS, Rules, checked
from sim.game.variants import changed, switched_off_by
from sim.inputs.casino_terms import casino_term, refuse_casino_terms
from sim.inputs.sweeps import read_deck
from sim.inputs.toml_files import parse_toml, read_toml
from sim.policy.strategy import Strategy

PRESETS = {
    path.stem: path for path in sorted(Path(__file__).parents[1].joinpath("game", "presets").glob("*.toml"))
}
_FILE_KEYS = "base", *KEYS


def load_rules(source: Any) -> Rules:
    """The preset of that name, or else the rules in that file, or those that an environment plays."""
    if not isinstance(source, str | os.PathLike):
        return source if isinstance(source, Rules) else _of_environment(source)
    name, path = os.fspath(source).strip(), Path(source)
    if known := preset_named(name):
        return known
    if not (path.suffix or len(path.parts) > 1 or path.is_file()):
        raise unknown("preset or rule file", name, PRESETS)
    return _rules_from(read_toml(path, name, _FILE_KEYS, KEY_FOR_TERM), name)


def preset_named(name: str) -> Rules | None:
    known = name.lower().replace("blackjack-v1", "gymnasium")
    return preset(known) if known in PRESETS else None


def dealer_of(source: Any) -> Strategy | None:
    """An environment's dealer, unless it is the one that its rules name."""
    game = unwrapped(source)
    dealer = getattr(game, "dealer", None)
    return dealer if isinstance(dealer, Strategy) and dealer.known_as != game.rules.dealer else None


def idle_keys(rules: Rules) -> list[str]:
    """The keys that a rule file or a `Rules` changes, but that another key switches off."""
    base = preset(rules.base) if rules.base else Rules
    return [
        key
        for key in KEYS
        if key not in rules.overridden
        and getattr(rules, key) != getattr(base, key, rules.cards)
        and switched_off_by(rules, key)
    ]


def unwrapped(environment: Any) -> Any:
    game = getattr(environment, "unwrapped", environment)
    return game.envs[0].unwrapped if getattr(game, "envs", None) else game  # a vector of them


def _of_environment(environment: Any) -> Rules:
    game = unwrapped(environment)
    if isinstance(rules := getattr(game, "rules", None), Rules):
        return rules
    if not (type(game).__name__ == "BlackjackEnv" and type(game).__module__.startswith("gymnasium.")):
        raise InputError(
            f"The rules of a {type(game).__name__} aren't known; give Blackjack-v1, a sim.env or a preset."
        )
    # Gymnasium ignores `natural` unless `sab` is off.
    changes = (
        {} if game.sab else {"natural_priority": "none"} | ({"natural_pays": 1.5} if game.natural else {})
    )
    return changed(preset("gymnasium"), **changes)


@cache
def preset(name: str) -> Rules:
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return replace(
        _rules_from(parse_toml(PRESETS[name].read_text("utf-8"), name, _FILE_KEYS), name), base=name
    )


def _refuse_casino_terms(given: dict[str, Any], base: object) -> None:
    """The mend for `decks = 6` depends on what one copy holds: the file's cards, or else its base's."""
    if not any(map(casino_term, given)):
        return
    rules = preset("casino" if base is None else str(base).strip())
    if "cards" in given:
        goes_back = given.get("replace", base is None or rules.replace)
        rules = Rules(given["cards"], replace=goes_back, name="this file")
    elif "replace" in given:
        rules = replace(rules, replace=given["replace"])
    refuse_casino_terms(given.items(), rules, in_file=True, needs_base=base is None and "cards" not in given)


def _rules_from(given: dict[str, Any], name: str) -> Rules:
    try:
        base = given.pop("base", None)
        given |= {key: read_deck(given[key]) for key in DECKS if isinstance(given.get(key), str)}
        _refuse_casino_terms(given, base)
        values = {key: checked(key, value) for key, value in given.items()}
        if base is not None:
            return replace(preset(str(base).strip()), name=name, **values)
        if "cards" not in values:
            raise InputError('No deck is given; add cards = [1, 2, 3] or base = "casino".')
        return Rules(name=name, **values)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
