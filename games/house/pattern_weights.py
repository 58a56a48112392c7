"""What shapes and threats are worth to the pattern search."""

# Shapes run from DEAD to LINE and threats from FORBIDDEN to FIVE, as in `patterns.state`.
BY_SHAPE = {
    "attack": (0, 0, 1, 4, 8, 40, 48, 56, 50, 130, 150, 110, 600, 900),
    "defence": (0, 0, 1, 2, 4, 18, 24, 28, 24, 90, 110, 70, 400, 700),
    "on_turn": (0, 0, 0, 0, 1, 5, 6, 7, 8, 30, 36, 36, 100, 100),
    "off_turn": (0, 0, 0, 0, 1, 4, 5, 6, 6, 20, 24, 26, 60, 100),
}
BY_THREAT = {
    "attack": (0, 0, 0, 0, 0, 20, 30, 0, 40, 300, -60, 30, 500, 500, 900),
    "defence": (0, 0, 0, 0, 0, 10, 15, 0, 20, 150, -20, 20, 250, 100, 900),
    "on_turn": (0, 0, 0, 0, 0, 6, 8, 0, 20, 150, 0, 25, 200, 0, 0),
    "off_turn": (0, 0, 0, 0, 0, 4, 5, 0, 10, 40, 0, 12, 60, 0, 0),
}
TEMPO = 40
TUNE = [30, 60, 4, 8, 64, 3, 12, 10, 2, 0, 4, 100, 0, 0, 0, 0, 5, 1, 2]
