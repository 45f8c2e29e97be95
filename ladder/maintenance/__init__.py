"""Work that the passing of time makes due, and the check of the stored data."""
