"""Database helpers for the statements that every scan runs."""
