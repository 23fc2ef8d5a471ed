"""Dealing games one after another through a shoe."""
