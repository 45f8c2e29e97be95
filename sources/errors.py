class Refusal(Exception):
    """A request that Ladder will not carry out. The message is one line, written for the person who asked.

    The admin shows it too, so it names the way out in plain words. `command` is that way out as arguments to `ladder`,
    and only the command line adds it.
    """

    def __init__(self, message: str, *, command: str = "") -> None:
        super().__init__(message)
        self.command = command


def with_command(message: str, command: str) -> str:
    """A message as the command line prints it."""
    return f"{message} Use `ladder {command}`." if command else message
