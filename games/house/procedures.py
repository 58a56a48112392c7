"""The house's steps in an opening procedure.

It knows no procedure by name, but asks the referee what would follow. While the other player may
still take either colour, it keeps the position even. Once colours are settled, it plays to win.
"""

from copy import copy
from math import dist
from random import Random

from games.house.budget import Budget
from games.house.judge import BREADTH, Judge
from games.rules import Game, Phase
from games.rules.values import COLOURS, Cell, Step

# The pattern search scores Kagetsu and Hogetsu, renju's surest wins for Black, at about 260.
# Leads within EVEN of each other count as equal.
EVEN = 25
# A proposal may be this much further from even if later steps of the procedure can mend that.
MENDABLE = 115
PROPOSALS = 24
FINALISTS = 6
NEARBY = 4
# Ten offers are one turn, so each takes only a part of a move's time.
OFFER_SHARE = 0.25


def procedure_step(game: Game, rng: Random, budget: Budget) -> Step:
    phase, stones = game.phase, [move[1:] for move in game.moves]
    assert phase is not None
    judge = Judge(game.variant, rng, budget)
    if len(phase.cells) == 1:
        return phase.cells[0]
    match phase.step:
        case "choose":
            return _choose(game, stones, judge)
        case "declare":
            leads = judge.leads_by_offers(stones, len(phase.choices), 1)
            return min(phase.choices, key=lambda count: abs(leads[int(count) - 1]))
        case "offer":
            return judge.best(stones, BREADTH, OFFER_SHARE, phase.cells)[0][0]
        case "select":
            return min(judge.leads(stones, phase.cells, 1).items(), key=lambda pair: pair[1])[0]
    ahead = [later.step for later in _phases_after(game, phase.cells[0])]
    if "choose" not in ahead:
        return judge.best(stones, BREADTH, 1, phase.cells)[0][0]
    cells = [at for at in phase.cells if any(dist(at, stone) <= NEARBY for stone in stones)]
    cells = cells or [*phase.cells]
    rng.shuffle(cells)
    if ahead[0] == "place":
        return cells[0]  # The last stone before the choice evens the position out.
    return _propose(stones, cells, judge, mendable=len(ahead) > 1)


def _propose(stones: list[Cell], cells: list[Cell], judge: Judge, mendable: bool) -> Cell:
    """The first of these cells that leaves the colours about as even as any does."""
    cells = judge.distinct(stones, cells)[:PROPOSALS]
    if not mendable:
        rough = judge.leads(stones, cells, 0.4)
        finalists = sorted(cells, key=lambda cell: abs(rough[cell]))[:FINALISTS]
        cells = [cell for cell in cells if cell in finalists]
    gaps = {cell: abs(lead) for cell, lead in judge.leads(stones, cells, 1).items()}
    widest = min(gaps.values()) + (MENDABLE if mendable else EVEN)
    return next(cell for cell in cells if gaps[cell] <= widest)


def _choose(game: Game, stones: list[Cell], judge: Judge) -> str:
    others = {choice: _offers_after(game, choice) for choice in game.choices[len(COLOURS) :]}
    for choice, offers in others.items():
        if offers and judge.leads_by_offers(stones, offers, 0.6)[-1] > 0:
            return choice
    offers = _offers_after(game, COLOURS[0])
    lead = judge.leads_by_offers(stones, offers, 1)[-1] if offers else judge.lead(stones, 1)
    # With nothing between the colours, handing the choice back costs nothing and varies the games.
    if abs(lead) <= EVEN and (handing_back := [c for c, offers in others.items() if not offers]):
        return judge.rng.choice([COLOURS[lead < 0], *handing_back])
    return COLOURS[lead < 0]


def _offers_after(game: Game, choice: str) -> int | None:
    """How many stones Black must offer after this choice, if colours cannot change before that."""
    ahead = _phases_after(game, choice)
    settled = ahead and all(phase.step != "choose" for phase in ahead)
    return ahead[-1].offer_count if settled else None


def _phases_after(game: Game, step: Step) -> list[Phase]:
    """The phases after this step, up to the first offer, when each takes its first option."""
    trial, phases = copy(game), []
    trial.take(step)
    while phase := trial.phase:
        phases.append(phase)
        if phase.step == "offer":
            break
        trial.take((phase.choices or phase.cells)[0])
    return phases
