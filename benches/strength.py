#!/usr/bin/env python3
"""Installs other programs, plays Gambol against each at equal time on one thread, and prints the scores.

Usage: benches/strength.py [GAMES [SECONDS [NAME...]]]. Needs what peers.py does.
"""

import json
import sys

from adapter import OPEN_SPIEL_GAMES
from peers import GAMBOL, debian_program, python_with, run

if __name__ == "__main__":
    games, seconds = (sys.argv[1:] + ["100", "0.1"][len(sys.argv) - 1 :])[:2]
    run("cargo", "build", "--release", "--locked")
    adapter = f"uci={python_with('open_spiel')} benches/adapter.py"
    matches = [
        *((game, "OpenSpiel's MCTS", f"{adapter} open_spiel", 2) for game in OPEN_SPIEL_GAMES),
        ("chess", "Fairy-Max", f"{adapter} xboard {debian_program('fairymax')}", 2),
        ("breakthrough", "Fairy-Stockfish", f"uci={debian_program('fairy-stockfish')},option.Threads=1", 2),
    ]
    print("| Game | Opponent | Score | 95% interval | Won, drawn, lost |\n|---|---|--:|--:|--:|")
    for game, name, opponent, opening in [match for match in matches if match[0] in (sys.argv[3:] or match)]:
        terms = ["--games", games, "--time", seconds, "--opening", opening, "--json"]
        result = json.loads(run(GAMBOL, "match", game, "--b", opponent, *terms))
        counts = f"{result['wins']}, {result['draws'] + result['unfinished']}, {result['losses']}"
        print(f"| {game} | {name} | {result['score']:.0%} | {result['low']:.0%} to {result['high']:.0%} | {counts} |", flush=True)
