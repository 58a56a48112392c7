"""A referee that rescans the whole board after every stone, written from the rules' wording."""

from itertools import product

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def runs(stones, seat):
    """Each unbroken run of a seat's stones, with the two cells just beyond it."""
    for (row, col), (down, across) in product(stones, DIRECTIONS):
        before = (row - down, col - across)
        if stones[row, col] == seat and stones.get(before) != seat:
            run, cell = [], (row, col)
            while stones.get(cell) == seat:
                run.append(cell)
                cell = (cell[0] + down, cell[1] + across)
            yield tuple(run), (before, cell)


def winning_runs(variant, stones, seat):
    longer_wins = variant.rule == "freestyle" or (variant.rule == "renju" and seat == 1)
    return [
        run
        for run, ends in runs(stones, seat)
        if len(run) == variant.k or (longer_wins and len(run) > variant.k)
        if not (variant.rule == "caro" and all(end in stones for end in ends))
    ]


def open_cells(variant, stones):
    return [
        (row, col)
        for row, col in product(range(variant.height), range(variant.width))
        if (row, col) not in stones
        if not variant.gravity or row == variant.height - 1 or (row + 1, col) in stones
    ]


def seat_of_stone(variant, number):
    turn = number if variant.stones_per_turn == 1 else (number + 1) // 2
    return turn % variant.seats
