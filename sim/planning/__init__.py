"""From what a user asks for to the matchups that answer it."""
