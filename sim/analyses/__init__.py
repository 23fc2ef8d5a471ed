"""The questions that sim answers, one to a module. Each takes matchups and gives frozen results."""
