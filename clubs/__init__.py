"""A club's year: its page and admin, its members list, and the games recorded between events."""
