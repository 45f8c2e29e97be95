"""What a state change does to the public listing and to the queue, measured by running it."""
