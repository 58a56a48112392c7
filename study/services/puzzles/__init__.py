"""Making puzzles, trying them, and rating the attempts."""
