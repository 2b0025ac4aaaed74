"""Decides which rows are current when the same thing is delivered more than once."""
