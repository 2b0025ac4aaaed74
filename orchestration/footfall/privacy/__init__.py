"""Erasing people from everything that Footfall has written."""
