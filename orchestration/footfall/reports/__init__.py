"""What the built-in models need from Python: facts about the data, and the reader of user agents."""
