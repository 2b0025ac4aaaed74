"""Refreshing the customer insights."""
