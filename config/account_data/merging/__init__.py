"""Merging two accounts of one person. Each app has its part in its own module `merging`."""
