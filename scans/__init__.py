"""What we saw, and whether it can be believed."""
