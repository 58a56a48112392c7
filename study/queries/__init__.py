"""What the study pages read."""
