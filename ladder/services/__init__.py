"""The private PostgreSQL and Redis that Ladder runs when it is given none."""
