"""Turning the names, files and options that a user gives into matchups: rules, a player and a dealer."""
