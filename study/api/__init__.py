"""The study's routes for programs."""
