"""`footfall live`: keeps the reports within seconds of the input."""
