"""The members list that a club's staff keep: by hand, from a file, and its sign-in links."""
