"""The field of work that a job is in."""
