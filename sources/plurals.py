"""Counts in messages."""


def counted(number: int, one: str, many: str = "") -> str:
    """Gives "1 posting" or "2 postings". Pass `many` if more than an s differs: `counted(n, "job is", "jobs are")`."""
    words = one if number == 1 else many or f"{one}s"
    return f"{number:,} {words}"
