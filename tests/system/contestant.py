"""A bot process: `python contestant.py SEED FOLDER EVENT...`.

It plays at random, slowly while FOLDER/dawdle exists, and notes each move that the server
acknowledges in FOLDER/acknowledged.
"""

import json
import random
import sys
import time
from pathlib import Path

from inarow_bot import Bot, Client

seed, folder, *events = sys.argv[1:]
dice, send = random.Random(seed), Client.request


def request(client, method, path, body=None, **options):
    answer = send(client, method, path, body, **options)
    if path == "moves/":
        pairs = zip(body["moves"], answer["results"], strict=True)
        with Path(folder, "acknowledged").open("a") as notes:
            notes.write("".join(f"{json.dumps(move)}\n" for move, result in pairs if result["ok"]))
    return answer


def choose(position):
    if Path(folder, "dawdle").exists():
        time.sleep(0.3)
    return dice.choice(position.legal_moves)


Client.request = request
bot = Bot(choose, accept=False)
for event in events:
    bot.enter(event)
bot.run()
