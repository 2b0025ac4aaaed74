"""Decides what stands when the same thing is delivered more than once."""
