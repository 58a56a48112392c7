"""What the study pages change."""
