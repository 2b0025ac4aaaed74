"""What models need from Python: facts about the data, two SQL functions, and a run of their `changed_days`."""
