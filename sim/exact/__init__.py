"""Exact odds from a table and a deck."""
