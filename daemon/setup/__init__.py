"""`versecue setup`: from a few answers to a commented config.toml."""
