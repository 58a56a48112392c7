"""Standings, results and credentials as files."""
