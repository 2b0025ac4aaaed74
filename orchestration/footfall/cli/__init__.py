"""The command-line door. Commands import their jobs when called, so that `--help` stays quick."""
