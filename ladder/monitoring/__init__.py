"""Showing how Ladder is doing, and telling staff when it needs them."""
