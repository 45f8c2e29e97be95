"""Fetches politely and within bounds. It knows nothing of presence."""
