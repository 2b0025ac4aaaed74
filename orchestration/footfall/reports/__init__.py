"""What the built-in models need from Python: facts about the data, and two SQL functions."""
