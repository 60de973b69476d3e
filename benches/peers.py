#!/usr/bin/env python3
"""Installs Gambol's peers, runs each beside it in turns on the same work, and prints the ratios.

Usage: benches/peers.py [--rounds N] [TABLE...]. Needs cargo, g++, Python's venv, and Debian or a relative of it.
"""

import argparse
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
RULES = ROOT / "benches" / "rules"
SECONDS = "0.3"
FAIRY_STOCKFISH = "0.0.90"
FAIRY_DEFINES = ["NDEBUG", "IS_64BIT", "USE_POPCNT", "USE_PTHREADS", "NNUE_EMBEDDING_OFF"]

# Where OpenSpiel makes several actions of a turn, Gambol draws each decision too.
OPEN_SPIEL = [
    ("amazons --decisions", "amazons"),
    ("backgammon --decisions", "backgammon"),
    ("breakthrough", "breakthrough"),
    ("chess", "chess"),
    ("chinese-checkers --decisions", "chinese_checkers"),
    ("connect-four", "connect_four"),
    ("dots-and-boxes", "dots_and_boxes(num_rows=3,num_cols=3)"),
    ("english-draughts --decisions", "checkers"),
    ("go", "go(board_size=9)"),
    ("go --set size=19", "go(board_size=19)"),
    ("gomoku", "gomoku"),
    ("havannah", "havannah(board_size=5)"),
    ("hex", "hex(board_size=11)"),
    ("kalah", "mancala"),
    ("lines-of-action", "lines_of_action"),
    ("nine-mens-morris --decisions", "nine_mens_morris"),
    ("oware", "oware"),
    ("pentago", "pentago"),
    ("qubic", "gomoku(dims=3,size=4,connect=4)"),
    ("quoridor", "quoridor"),
    ("reversi", "othello"),
    ("shogi", "shogi"),
    ("tic-tac-toe", "tic_tac_toe"),
    ("ultimate-tic-tac-toe", "ultimate_tic_tac_toe"),
    ("xiangqi", "xiangqi"),
]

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
        return nodes, nodes / max(time.perf_counter() - started - idle, 1e-3)

    return measure


def playing(*command: object, unit: str = "playouts") -> Measure:
    def measure() -> tuple[None, float]:
        report = json.loads(run(*command))
        return None, report[unit] / report["seconds"]

    return measure


def perft(game: object, depth: int, threads: int = 1) -> Measure:
    """Without the time that it takes to start."""
    started = time.perf_counter()
    run(GAMBOL, "perft", game, 0)
    return counting(GAMBOL, "perft", game, depth, "--threads", threads, idle=time.perf_counter() - started)


def playouts(game: object, *flags: object, unit: str = "playouts") -> Measure:
    return playing(GAMBOL, "bench", game, *flags, "--seconds", SECONDS, "--json", unit=unit)


def built_fairy_stockfish() -> Path:
    """Debian's is too old to have atomic chess. Its makers publish its source as that of `pyffish`."""
    program, source = WORK / "fairy-stockfish", WORK / f"pyffish-{FAIRY_STOCKFISH}"
    if not program.exists():
        run(python_with("pip"), "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary=pyffish", "-d", WORK, f"pyffish=={FAIRY_STOCKFISH}")
        run("tar", "-xzf", f"{source}.tar.gz", "-C", WORK)
        files = [file for file in source.glob("src/**/*.cpp") if "ffish" not in file.name]
        run("g++", "-std=c++17", "-O3", "-flto=auto", "-march=native", "-w", *(f"-D{name}" for name in FAIRY_DEFINES), *files, "-pthread", "-o", program)
    return program


def fairy_stockfish(program: object, game: str, depth: int) -> Measure:
    setup = f"setoption name UCI_Variant value {game}\nposition startpos\n"
    started = time.perf_counter()
    run(program, given=setup + "quit\n")
    return counting(program, given=f"{setup}go perft {depth}\nquit\n", idle=time.perf_counter() - started)


def table(rows: list[tuple[str, str, Measure, Measure]], rounds: int) -> None:
    print("\n| Work | Gambol, a second | Peer | Peer, a second | Ratio |\n|---|--:|---|--:|--:|")
    ratios = []
    for work, peer, *measures in rows:
        samples = [[measure() for measure in measures] for _ in range(rounds)]
        if any(ours[0] != theirs[0] for ours, theirs in samples):
            sys.exit(f"{work}: Gambol and {peer} count differently: {samples[0]}")
        ours, theirs = (statistics.median(sample[side][1] for sample in samples) for side in (0, 1))
        ratios.append(statistics.median(ours[1] / theirs[1] for ours, theirs in samples))
        print(f"| {work} | {float(f'{ours:.3g}'):,.0f} | {peer} | {float(f'{theirs:.3g}'):,.0f} | {ratios[-1]:.3g} |", flush=True)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.3g}")


def fairy(rounds: int) -> None:
    newer, debian = built_fairy_stockfish(), debian_program("fairy-stockfish")
    games = [("chess", 5), ("atomic", 5), ("crazyhouse", 5), ("giveaway", 5), ("breakthrough", 5), ("capablanca", 5), ("xiangqi", 4), ("shogi", 5)]
    rows = []
    for name, depth in games:
        peer = fairy_stockfish(newer if name == "atomic" else debian, name, depth)
        rows.append((f"perft {depth}, {name}", "Fairy-Stockfish", perft(name, depth), peer))
    table(rows, rounds)


def zillions(rounds: int) -> None:
    peer = fairy_stockfish(debian_program("fairy-stockfish"), "chess", 5)
    table([("perft 5, chess.zrf", "Fairy-Stockfish", perft(ROOT / "examples/zillions/chess.zrf", 5), peer)], rounds)


def by_hand(rounds: int) -> None:
    portable, tuned = hand_written("portable"), hand_written("tuned", "-Ctarget-cpu=native")
    rows = [
        ("perft 6, chess", "cozy-chess", perft("chess", 6), counting(bench_program("cozy"), 6)),
        ("perft 7, elephant-hunt", "tuned by hand", perft("elephant-hunt", 7), counting(tuned, "hunt-perft", 7)),
        ("playouts, elephant-hunt", "tuned by hand", playouts("elephant-hunt"), playing(tuned, "hunt-playouts", SECONDS)),
        ("playouts, fox-and-hounds", "by hand", playouts("fox-and-hounds"), playing(portable, "fox-playouts", SECONDS)),
        ("perft 6, chess, two threads", "one thread", perft("chess", 6, 2), perft("chess", 6)),
        ("playouts, breakthrough, two threads", "one thread", playouts("breakthrough", "--threads", 2), playouts("breakthrough")),
    ]
    table(rows, rounds)


def open_spiel(rounds: int) -> None:
    python, rows = python_with("open_spiel"), []
    for ours, theirs in OPEN_SPIEL:
        peer = (python, ROOT / "benches" / "rollouts.py", theirs)
        turns = run(*peer, "--length", *(["--split"] if "--decisions" in ours else [])).strip()
        measures = playouts(*ours.split(), unit="plies"), playing(*peer, "--turns", turns, "--seconds", SECONDS, unit="plies")
        rows.append((f"turns, {ours}", "OpenSpiel", *measures))
    table(rows, rounds)


def is_deep_enough(game: str, rewrite: Path, depth: int) -> bool:
    """Whether the game's count is large enough to time, or the rewrite's is too slow to go deeper."""
    (nodes, rate), (_, rewritten_rate) = perft(game, depth)(), perft(rewrite, depth)()
    return nodes is not None and nodes > 300_000 and (nodes / rate > 0.01 or nodes / rewritten_rate > 0.5)


def rewrites(rounds: int) -> None:
    """Each file is named after the game whose moves it leaves as they are."""
    print("\n| Rewrite | Cost in playouts | Cost in perft |\n|---|--:|--:|")
    for file in sorted((RULES / "rewrites").glob("*.game")):
        game, costs = file.name.split(".")[0], []
        depth = next((depth for depth in range(2, 14) if is_deep_enough(game, file, depth)), 9)
        for measures in [playouts(it, unit="plies") for it in (game, file)], [perft(it, depth) for it in (game, file)]:
            samples = [[measure() for measure in measures] for _ in range(rounds)]
            if samples[0][0][0] != samples[0][1][0]:
                sys.exit(f"{file.name} and {game} count differently: {samples[0]}")
            costs.append(f"{statistics.median(plain[1] / rewritten[1] for plain, rewritten in samples):.2g}")
        print(f"| {file.stem} | {' | '.join(costs)} |", flush=True)


def growth(_rounds: int) -> None:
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
    tables = {it.__name__.replace("_", "-"): it for it in [rewrites, open_spiel, fairy, zillions, by_hand, growth, start_up]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"only these, of {', '.join(tables)}")
    parser.add_argument("--rounds", type=int, default=5, help="how many times to measure each")
    parser.add_argument("--built", action="store_true", help="take the release build as it is")
    arguments = parser.parse_args()
    if not set(arguments.tables) <= set(tables):
        parser.error(f"the tables are {', '.join(tables)}")
    WORK.mkdir(parents=True, exist_ok=True)
    if not arguments.built:
        run("cargo", "build", "--release", "--locked")
    for name in arguments.tables or tables:
        tables[name](arguments.rounds)
