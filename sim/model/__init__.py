"""The table: a matchup compiled to states and transitions, which solver and kernel share."""
