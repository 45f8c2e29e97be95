"""All that the public sees."""
