"""What we read, by whose permission, and what its bytes mean."""
