"""Running Ladder: settings, the pipeline, commands, reviews and the admin."""
