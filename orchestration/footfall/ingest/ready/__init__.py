"""Ready sources: SQL that maps a tracker's own records onto the native entities.

A source's script reads the view `records` and fills the schema `mapped`; `feed.py` describes what it may put there.
"""
