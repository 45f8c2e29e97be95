"""The server-rendered pages. They need no JavaScript."""
