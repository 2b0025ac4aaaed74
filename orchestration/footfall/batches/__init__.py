"""Refreshes the insights in batches of customers, which can be built apart."""
