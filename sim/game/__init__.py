"""The rules, as data and as one state machine. Nothing else in the product knows how a game is played."""
