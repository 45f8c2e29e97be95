"""Backing up, restoring, and moving the private database to a newer PostgreSQL."""
