"""The answers that a reviewer can give to each kind of task, and how each is undone."""
