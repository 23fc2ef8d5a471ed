"""What a strategy is, what it may see, and asking it for decisions."""
