"""Questions for a person, and the answers given."""
