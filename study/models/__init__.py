"""What the study pages store."""
