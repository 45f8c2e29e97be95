class Refusal(Exception):
    """A request that Ladder will not carry out. The message is one line, written for the person who asked."""
