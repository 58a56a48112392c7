"""What is particular to teams, as pure functions. The formats pair and rank them by their ids."""
