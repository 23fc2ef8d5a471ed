"""Numbers, files, rule files and sweeps, as people type and save them."""
