"""Whom a roster's rows mean: the part of an import that events and clubs share. Nothing writes.

`placing` settles each row. It asks `matching` for the account, which in a club asks `members`
first. `reading` holds the importer's choices and the remarks about each row.
"""
