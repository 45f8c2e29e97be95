"""The canonical facts, and their projection for readers."""
