"""What the referee alone says of a puzzle, by trying every move."""

from games.rules import Game
from study.puzzles.solver import Solver
from study.puzzles.threats import FIVE, each


def wins_within(game, n):
    """Whether the seat on turn can force a win within n moves."""
    seat = game.to_move
    if game.board.winning_cell(seat):
        return True
    for move in game.legal_moves() if n > 1 else ():
        game.play(*move)
        wins = not game.outcome and loses_within(game, n - 1)
        game.undo()
        if wins:
            return True
    return False


def loses_within(game, n):
    for move in game.legal_moves():
        game.play(*move)
        loses = not game.outcome and wins_within(game, n)
        game.undo()
        if not loses:
            return False
    return True


def longest_game(variant, found):
    """The most moves that the solver needs against any defence. It fails if one of them holds.

    The search only suggests the solver's moves. The referee lists the defences and judges.
    """
    game = Game.replay(variant, found.moves)
    seat = game.to_move
    search = Solver(game, seat, nodes=10**9)
    threats = search._threats

    def attack(move, left):
        assert left > 0, game.steps
        game.play(*move)
        if game.outcome:
            assert game.outcome.winner == seat, game.steps
            longest = 0
        else:
            search.play(move)
            fives = [*map(threats.cell, each(threats.of(seat, FIVE) & threats.open_cells()))]
            longest = max(defend(reply, left - 1, fives) for reply in game.legal_moves())
            search.take_back(move)
        game.undo()
        return 1 + longest

    def defend(reply, left, fives):
        game.play(*reply)
        assert not game.outcome, game.steps
        # Nearly every reply leaves a winning cell open, and the search is slow to say so.
        for cell in fives:
            if cell != reply:
                game.play(*cell)
                assert left > 0 and game.outcome.winner == seat, game.steps
                game.undo(), game.undo()
                return 1
        search.play(reply)
        length = search.length(left)
        assert length, game.steps
        longest = attack(search.best_move(length), left)
        search.take_back(reply)
        game.undo()
        return longest

    return attack(found.solution[0], found.length)
