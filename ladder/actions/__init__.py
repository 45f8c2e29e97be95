"""What a person can do to sources, jobs and companies."""
