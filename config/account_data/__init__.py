"""Exporting and closing an account, which reach into every app."""
