"""Plain minimax on the referee, for positions with few empty cells."""

from games.rules import Game


def forces_win(game, seat, known):
    if game.outcome:
        return game.outcome.winner == seat
    key = (seat, *game.board.rows())
    if key not in known:
        choosing = game.to_move == seat
        known[key] = not choosing
        for cell in game.legal_moves():
            game.play(*cell)
            wins = forces_win(game, seat, known)
            game.undo()
            if wins == choosing:
                known[key] = wins
                break
    return known[key]


def value(game, seat, known):
    if forces_win(game, seat, known):
        return "win"
    return "loss" if forces_win(game, 1 - seat, known) else "draw"


def late_position(variant, rng, empties):
    """A running game with this many empty cells, or with more if chance cannot get there."""
    game = Game(variant)
    while variant.width * variant.height - len(game.moves) > empties:
        cells = game.legal_moves()
        rng.shuffle(cells)
        for cell in cells:
            game.play(*cell)
            if not game.outcome:
                break
            game.undo()
        else:
            break
    return game
