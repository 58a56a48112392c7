"""What the opening explorer reads."""
