#!/usr/bin/env python3
"""Checks Gambol's PGN, its UCI and its Chess960 against python-chess.

Usage: benches/python_chess.py [--gambol PATH] [--games N] [--depth N] [CHECK...]. It installs python-chess if need be.
"""

import argparse
import io
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

import peers

try:
    import chess
    import chess.engine
    import chess.pgn
    import chess.variant
except ImportError:
    python = peers.python_with("chess==2.1.0")
    os.execv(python, [str(python), *sys.argv])

# Gambol's name for a game, and python-chess's.
VARIANTS = {
    "chess": "Standard",
    "chess960": "Standard",
    "crazyhouse": "Crazyhouse",
    "atomic": "Atomic",
    "giveaway": "Giveaway",
    "horde": "Horde",
    "three-check": "Three-check",
}
LONGEST_GAME = 200

# What was tried, and what went wrong in it if anything did.
Trial = tuple[str, str | None]
Check = Callable[[argparse.Namespace, Path], Iterator[Trial]]


def differs(ours: object, theirs: object) -> str | None:
    return None if ours == theirs else f"Gambol has {ours}, and python-chess {theirs}"


def start_of(game: str, rng: random.Random) -> chess.Board:
    if game == "chess960":
        return chess.Board.from_chess960_pos(rng.randrange(960))
    return chess.variant.find_variant(VARIANTS.get(game, game))()


def resume(terms: argparse.Namespace, file: Path, number: int, typed: str = "") -> tuple[dict[str, object], str | None]:
    """The last position of one game of a file, and any complaint about it."""
    command = [terms.gambol, "play", "--json", "--resume", file, "--number", str(number)]
    ran = subprocess.run(command, input=typed, capture_output=True, text=True, check=False)
    if ran.returncode != 0 or "warning" in ran.stderr:
        return {}, ran.stderr
    return json.loads(ran.stdout.splitlines()[-1]), None


def placing(fen: object) -> str:
    """The pieces on the board, whichever way promoted ones are marked."""
    return str(fen).split()[0].split("[")[0].replace("~", "").replace("+", "")


def outline(game: chess.pgn.Game) -> list[object]:
    """Every move of every line, with its glyphs and comments."""
    nodes: list[object] = [game.board().fen(), game.headers["Result"], game.comments]
    waiting = list(game.variations)
    while waiting:
        node = waiting.pop()
        nodes.append((node.ply(), node.uci(), sorted(node.nags), node.starting_comments, node.comments))
        waiting += node.variations
    return nodes


def annotated(board: chess.Board, rng: random.Random) -> chess.pgn.Game:
    """A random game, with comments, glyphs and variations within variations."""
    game = chess.pgn.Game.from_board(board)

    def extend(node: chess.pgn.GameNode, board: chess.Board, length: int) -> None:
        for _ in range(length):
            if board.is_game_over():
                return
            moves = list(board.legal_moves)
            rng.shuffle(moves)
            moves.sort(key=lambda move: not (board.is_castling(move) or board.is_en_passant(move)))
            child = node.add_variation(moves[0], nags=[rng.randrange(1, 40)] if rng.random() < 0.1 else [])
            if rng.random() < 0.1:
                child.comments = [rng.choice(["A plan (of sorts); 1-0?", "Café [%clk 0:01:02]"])]
            if len(moves) > 1 and rng.random() < 0.08:
                other = board.copy()
                other.push(moves[1])
                extend(node.add_variation(moves[1], starting_comment="Or"), other, rng.randrange(8))
            board.push(moves[0])
            node = child

    extend(game, board, rng.randrange(LONGEST_GAME))
    game.headers["Result"] = board.result()
    return game


def ours(terms: argparse.Namespace, folder: Path) -> Iterator[Trial]:
    """python-chess reads the games of a match: each move as it would write it, the last position and any win."""
    for name in VARIANTS:
        file = folder / f"{name}.pgn"
        contest = ["--a", "random", "--b", "beginner", "--games", terms.games, "--max-turns", LONGEST_GAME]
        peers.run(terms.gambol, "match", name, *contest, "--threads", 1, "--pgn", file)
        text = file.read_text(encoding="utf-8")
        stream, written = io.StringIO(text), text.split("\n\n")[1::2]
        for number in range(1, terms.games + 1):
            game = chess.pgn.read_game(stream)
            if game is None or game.errors:
                yield name, f"game {number} is not read: {game and game.errors}"
                continue
            last, complaint = resume(terms, file, number)
            board, again = game.end().board(), game.accept(chess.pgn.StringExporter(headers=False))
            wins = [result if result in ("1-0", "0-1") else None for result in (game.headers["Result"], board.result())]
            words = zip_longest(written[number - 1].split(), again.split())
            misspelt = next(filter(None, (differs(*pair) for pair in words)), None)
            yield name, complaint or misspelt or differs(*wins) or differs(placing(last["position"]), board.board_fen(promoted=False))


def theirs(terms: argparse.Namespace, folder: Path) -> Iterator[Trial]:
    """Gambol reads annotated games to the same position, and writes them back with nothing lost."""
    for name in [*VARIANTS, "antichess"]:
        rng, file = random.Random(name), folder / f"their-{name}.pgn"
        games = [annotated(start_of(name, rng), rng) for _ in range(terms.games)]
        file.write_text("\n\n".join(map(str, games)), encoding="utf-8")
        for number, game in enumerate(games, 1):
            copy = folder / f"{name}-{number}.pgn"
            last, complaint = resume(terms, file, number, f"save {copy}\n")
            again = None if complaint else chess.pgn.read_game(io.StringIO(copy.read_text(encoding="utf-8")))
            if again is None:
                yield name, complaint or "nothing was saved"
                continue
            board = game.end().board()
            # Gambol draws at once where python-chess waits for a claim.
            if game.headers["Result"] == "*" and again.headers["Result"] == "1/2-1/2" and board.can_claim_draw():
                again.headers["Result"] = "*"
            changed = next(filter(None, (differs(*pair) for pair in zip_longest(outline(again), outline(game)))), None)
            yield name, changed or differs(placing(last["position"]), board.board_fen(promoted=False))


def uci(terms: argparse.Namespace, _: Path) -> Iterator[Trial]:
    """python-chess has Gambol analyse three of four listed moves, and checks every move of each line."""
    with chess.engine.SimpleEngine.popen_uci([terms.gambol, "uci"]) as engine:
        engine.configure({"Hash": 4})
        for name in [*VARIANTS, "antichess"]:
            rng = random.Random(name)
            for _game in range(terms.games):
                board = annotated(start_of(name, rng), rng).end().board()
                while board.is_game_over(claim_draw=True):
                    board.pop()
                moves = list(board.legal_moves)
                listed = rng.sample(moves, min(4, len(moves)))
                lines = engine.analyse(board, chess.engine.Limit(depth=3), multipv=3, root_moves=listed)
                firsts = {line["pv"][0] for line in lines if "pv" in line and "score" in line}
                is_right = len(firsts) == min(3, len(listed)) and firsts <= set(listed)
                yield name, None if is_right else f"at {board.fen()}, {listed} gave {lines}"


def perft(board: chess.Board, depth: int) -> int:
    if depth == 1:
        return board.legal_moves.count()
    count = 0
    for move in board.legal_moves:
        board.push(move)
        count += perft(board, depth - 1)
        board.pop()
    return count


def starts(terms: argparse.Namespace, _: Path) -> Iterator[Trial]:
    """Each start of Chess960 has the same pieces and the same perft."""
    for number in range(960):
        board, game = chess.Board.from_chess960_pos(number), ["chess960", "--set", f"start={number}", "--json"]
        shown = json.loads(peers.run(terms.gambol, "show", *game))
        counted = json.loads(peers.run(terms.gambol, "perft", *game, terms.depth, "--threads", 1))
        fault = differs((placing(shown["position"]), counted["nodes"]), (board.board_fen(), perft(board, terms.depth)))
        yield f"perft {terms.depth}", fault and f"start {number}: {fault}"


CHECKS: dict[str, Check] = {check.__name__: check for check in (ours, theirs, uci, starts)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"any of {', '.join(CHECKS)}; by default all")
    parser.add_argument("--gambol", type=os.path.abspath, help="by default a release build, which it makes")
    parser.add_argument("--games", type=int, default=30, help="for each variant")
    parser.add_argument("--depth", type=int, default=3, help="of perft")
    terms = parser.parse_args()
    if unknown := set(terms.checks) - set(CHECKS):
        parser.error(f"there is no check called {min(unknown)}")
    if terms.gambol is None:
        peers.run("cargo", "build", "--release", "--locked")
        terms.gambol = str(peers.GAMBOL)
    failed = False
    for name in terms.checks or CHECKS:
        tallies: dict[str, list[bool]] = {}
        with tempfile.TemporaryDirectory() as folder:
            for subject, fault in CHECKS[name](terms, Path(folder)):
                tallies.setdefault(subject, []).append(fault is None)
                if fault is not None:
                    failed = True
                    print(f"{name}, {subject}: {fault}", file=sys.stderr)
        print(f"{name}: " + ", ".join(f"{subject} {sum(agreed)} of {len(agreed)}" for subject, agreed in tallies.items()))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
