#!/usr/bin/env python3
"""Installs Gambol's peers, runs each beside it in turns on the same work, and prints the ratios.

Usage: benches/peers.py [ROUNDS]. Needs cargo, Python's venv, and Debian or a relative of it.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "peers"
GAMBOL = ROOT / "target" / "release" / "gambol"
SECONDS = "0.5"

# The work done, which both sides must agree on if it is a count, and the rate.
Measure = Callable[[], tuple[int | None, float]]


def run(*command: object, given: str = "") -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT).stdout


def debian_program(name: str) -> str:
    search = os.environ["PATH"] + ":/usr/games"
    if not shutil.which(name, path=search):
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        run(*as_root, "apt-get", "update")
        run(*as_root, "apt-get", "install", "-y", name)
    return str(shutil.which(name, path=search))


def python_with(*packages: str) -> Path:
    python = WORK / "venv" / "bin" / "python"
    if not python.exists():
        run(sys.executable, "-m", "venv", WORK / "venv")
    run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages)
    return python


def bench_program(name: str) -> str:
    messages = run("cargo", "bench", "--locked", "--no-run", "--bench", name, "--message-format=json")
    built = (json.loads(line) for line in messages.splitlines())
    return next(one["executable"] for one in built if one.get("target", {}).get("name") == name)


def hand_written(name: str, *flags: str) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    run("rustc", "--edition=2024", "-Copt-level=3", *flags, "benches/hand_written/main.rs", "-o", WORK / name)
    return WORK / name


def counting(*command: object, given: str = "", idle: float = 0.0) -> Measure:
    """Times a whole run, less `idle` seconds. The count is the last word that it prints."""

    def measure() -> tuple[int, float]:
        started = time.perf_counter()
        nodes = int(run(*command, given=given).split()[-1])
        return nodes, nodes / (time.perf_counter() - started - idle)

    return measure


def playing(*command: object) -> Measure:
    def measure() -> tuple[None, float]:
        report = json.loads(run(*command))
        return None, report["playouts"] / report["seconds"]

    return measure


def perft(game: str, depth: int, threads: int = 1) -> Measure:
    return counting(GAMBOL, "perft", game, depth, "--threads", threads)


def playouts(game: object, threads: int = 1) -> Measure:
    return playing(GAMBOL, "bench", game, "--seconds", SECONDS, "--threads", threads, "--json")


def fairy_stockfish(game: str, depth: int) -> Measure:
    program, setup = debian_program("fairy-stockfish"), f"setoption name UCI_Variant value {game}\nposition startpos\n"
    started = time.perf_counter()
    run(program, given=setup + "quit\n")
    return counting(program, given=f"{setup}go perft {depth}\nquit\n", idle=time.perf_counter() - started)


# A search of two simulations is two calls of the C++ evaluator, which Python cannot call alone.
ROLLOUTS = """
import json, sys, time, pyspiel
game, rollouts = pyspiel.load_game(sys.argv[1]), int(sys.argv[2])
evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
bot = pyspiel.MCTSBot(game, evaluator, 2.0, 2, 100, False, 1, False)
started = time.perf_counter()
bot.step(game.new_initial_state())
print(json.dumps({"playouts": 2 * rollouts, "seconds": time.perf_counter() - started}))
"""


def compare(rounds: int) -> None:
    python, portable, tuned = python_with("open_spiel"), hand_written("portable"), hand_written("tuned", "-Ctarget-cpu=native")
    fox = playing(portable, "fox-playouts", SECONDS)
    variants = [("chess", 5), ("breakthrough", 5), ("capablanca", 5), ("xiangqi", 4), ("shogi", 5)]
    rollouts = [("breakthrough", 2000), ("connect-four", 20000), ("chess", 100)]
    rows: list[tuple[str, str, Measure, Measure]] = [
        *((f"perft {depth}, {game}", "Fairy-Stockfish", perft(game, depth), fairy_stockfish(game, depth)) for game, depth in variants),
        ("perft 6, chess", "cozy-chess", perft("chess", 6), counting(bench_program("cozy"), 6)),
        ("perft 7, elephant-hunt", "tuned by hand", perft("elephant-hunt", 7), counting(tuned, "hunt-perft", 7)),
        ("playouts, elephant-hunt", "tuned by hand", playouts("elephant-hunt"), playing(tuned, "hunt-playouts", SECONDS)),
        *((f"playouts, {game}", "the fox, by hand", playouts(game), fox) for game in ["fox-and-hounds", "reversi", "english-draughts"]),
        *((f"playouts, {game}", "OpenSpiel", playouts(game), playing(python, "-c", ROLLOUTS, game.replace("-", "_"), count)) for game, count in rollouts),
        ("perft 6, chess, two threads", "one thread", perft("chess", 6, 2), perft("chess", 6)),
        ("playouts, breakthrough, two threads", "one thread", playouts("breakthrough", 2), playouts("breakthrough")),
    ]
    print("| Work | Gambol, a second | Peer | Peer, a second | Ratio |\n|---|--:|---|--:|--:|")
    for work, peer, *measures in rows:
        samples = [[measure() for measure in measures] for _ in range(rounds)]
        if any(ours[0] != theirs[0] for ours, theirs in samples):
            sys.exit(f"{work}: Gambol and {peer} count differently: {samples[0]}")
        ours, theirs = (statistics.median(sample[side][1] for sample in samples) for side in (0, 1))
        ratio = statistics.median(ours[1] / theirs[1] for ours, theirs in samples)
        print(f"| {work} | {float(f'{ours:.3g}'):,.0f} | {peer} | {float(f'{theirs:.3g}'):,.0f} | {ratio:.3g} |", flush=True)


def growth() -> None:
    """The same armies, which fill their ranks, on ever larger boards."""
    rules = WORK / "growth.game"
    print("\n| Board | Pawns, ns a turn | Queens and a king, ns a turn |\n|---|--:|--:|")
    armies = [
        "piece Pawn { moves fmW fF }; setup each { Pawn on near 2 ranks }; last player wins when any own in far rank",
        "piece King { moves K; royal }; piece Queen { moves Q }; setup each { King on own a1; Queen on own b1-h1 }; draw when count(pieces) < 6",
    ]
    for side in (8, 11, 16, 19, 26):
        costs = []
        for army in armies:
            rules.write_text(f"board {side}x{side}; players White, Black; {army}")
            report = json.loads(run(GAMBOL, "bench", rules, "--seconds", SECONDS, "--json"))
            costs.append(f"{1e9 * report['seconds'] / report['plies']:.0f}")
        print(f"| {side}x{side} | {' | '.join(costs)} |")


def start_up(rounds: int) -> None:
    """The slowest and the largest of all the built-in games, from starting to the first move list."""

    def measure(game: str) -> tuple[float, int]:
        started = time.perf_counter()
        child = subprocess.Popen([GAMBOL, "show", game, "--json"], stdout=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
        return time.perf_counter() - started, usage.ru_maxrss

    games = [game["name"] for game in json.loads(run(GAMBOL, "list", "--json"))]
    samples = {game: [measure(game) for _ in range(rounds)] for game in games}
    seconds, slowest = max((statistics.median(one[0] for one in taken), game) for game, taken in samples.items())
    memory = max(one[1] for taken in samples.values() for one in taken)
    print(f"\nStart-up: at most {1000 * seconds:.1f} ms ({slowest}) and {memory / 1024:.0f} MiB.")


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    run("cargo", "build", "--release", "--locked")
    compare(repeats)
    growth()
    start_up(repeats)
