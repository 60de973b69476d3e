#!/usr/bin/env python3
"""Perft and playouts of every built-in game, as ratios to another build of Gambol.

Usage: benches/against.py OTHER_GAMBOL [GAME...]

The two take turns, and each figure is the median of the ratios in a few rounds.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

OURS = os.environ.get("GAMBOL", str(Path(__file__).parent.parent / "target/release/gambol"))
ROUNDS = int(os.environ.get("ROUNDS", 15))
SECONDS = 0.06
LONGEST_PERFT = 0.3


def run(binary: str, *words: object, timeout: float | None = None) -> dict:
    done = subprocess.run([binary, *map(str, words), "--json"], capture_output=True, check=True, timeout=timeout)
    return json.loads(done.stdout)


def perft_speed(binary: str, game: str, depth: int) -> float:
    """Without the time that it takes to start."""

    def seconds(depth: int) -> float:
        started = time.perf_counter()
        run(binary, "perft", game, depth)
        return time.perf_counter() - started

    return 1 / max(seconds(depth) - min(seconds(0), seconds(0)), 1e-3)


def deepest(binary: str, game: str) -> int:
    for depth in range(2, 30):
        try:
            run(binary, "perft", game, depth, timeout=LONGEST_PERFT)
        except subprocess.TimeoutExpired:
            break
    return depth - 1


def playout_speed(binary: str, game: str, playouts: int) -> float:
    tally = run(binary, "bench", game, "--playouts", playouts)
    return tally["plies"] / tally["seconds"]


def main() -> None:
    other, *games = sys.argv[1:] or sys.exit(__doc__)
    ratios: list[list[float]] = []
    print(f"{'':28} perft  playouts")
    for game in games or [entry["name"] for entry in run(other, "list")]:
        depth = deepest(other, game)
        playouts = run(other, "bench", game, "--seconds", SECONDS)["playouts"]
        row = []
        for speed in (lambda binary: perft_speed(binary, game, depth), lambda binary: playout_speed(binary, game, playouts)):
            rounds = [(speed(OURS), speed(other)) for _ in range(ROUNDS)]
            row.append(statistics.median(ours / theirs for ours, theirs in rounds))
        ratios.append(row)
        print(f"{game:28} {row[0]:5.2f} {row[1]:9.2f}", flush=True)
    for name, summary in ("lowest", min), ("geometric mean", lambda all: math.prod(all) ** (1 / len(all))):
        print(f"{name:28} {summary([row[0] for row in ratios]):5.2f} {summary([row[1] for row in ratios]):9.2f}")


main()
