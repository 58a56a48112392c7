"""The search for gomoku and its kin: two seats, a stone a turn, no gravity.

It knows, for each empty cell and seat, the shape that a stone there would make along each line.
Shapes have their gomoku names whatever k is: a "four" is one stone short of a win.

Read `state` first, for the words, and then `shapes`, `traits`, `position`, `moves` and `search`.
"""
