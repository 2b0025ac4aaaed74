"""The command-line entry point. Commands import their jobs when called, so that `--help` stays quick."""
