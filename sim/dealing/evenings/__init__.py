"""Betting through the games that are dealt, an evening to a lane."""
