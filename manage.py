#!/usr/bin/env python
"""`python manage.py X` is `ladder X`."""

from ladder.cli import main

if __name__ == "__main__":
    main()
