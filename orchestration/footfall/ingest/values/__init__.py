"""Gives raw cells their types, deciding how dates and numbers are written from whole columns."""
