#!/usr/bin/env python3
"""Imports Fairy-Stockfish's variants, and compares each with pyffish along random games.

Usage: benches/fairy.py VARIANTS.INI [NAME...]. Needs cargo and Python's venv. docs/import.md has the method.
It fails if a variant differs without having said what it lacks, or if fewer than 85% agree.
"""

import argparse
import hashlib
import importlib.util
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

import peers

if importlib.util.find_spec("pyffish") is None:
    python = peers.python_with(f"pyffish=={peers.FAIRY_STOCKFISH}")
    os.execv(python, [str(python), *sys.argv])

import pyffish

GAMES = peers.WORK / "fairy-games"
LONGEST_GAME = 400
BOARD_EVERY = 4
NEEDED = 0.85

SQUARE = r"[a-l]\d+"
THEIR_MOVE = re.compile(rf"(\+?)([A-Z]@|{SQUARE})({SQUARE})([a-z+-]?)({SQUARE})?(?:,{SQUARE}({SQUARE}))?")
OUR_MOVE = re.compile(rf"(\w@|{SQUARE})({SQUARE})(\+?[a-z]?)(?:,(?:(\w)@|{SQUARE})({SQUARE}))?")

# From and to; then the promotion or the piece let in, and the square of a wall.
Ends = tuple[str, str]
Rest = tuple[str, str]
PASS = ("", "")


class Ply(TypedDict):
    """A position as pyffish has it, and the move that was played from it."""

    moves: list[str]
    result: str | None
    fen: str | None
    played: str | None


class Difference(Exception):
    pass


def verdict(value: int, mover: str) -> str:
    other = "Black" if mover == "White" else "White"
    return "draw" if value == 0 else mover if value > 0 else other


def random_game(variant: str, number: int) -> list[Ply]:
    """In every third game the players often take a move back, so that positions recur."""
    chance = random.Random(f"{variant} {number}")
    movers = ["Black", "White"] if pyffish.start_fen(variant).split()[1:2] == ["b"] else ["White", "Black"]
    played: list[str] = []
    game: list[Ply] = []
    while not game or game[-1]["played"]:
        at = (variant, "startpos", played)
        moves = sorted(set(pyffish.legal_moves(*at)))
        is_over, value = pyffish.is_optional_game_end(*at) if moves else (True, pyffish.game_result(*at))
        move = None if is_over or len(played) == LONGEST_GAME else chance.choice(moves)
        if move and number % 3 == 1 and len(played) > 20 and chance.random() < 0.7:
            (start, end), _ = theirs(played[-2])
            move = next((back for back in moves if theirs(back)[0] == (end, start)), move)
        fen = pyffish.get_fen(*at) if not move or len(played) % BOARD_EVERY == 0 else None
        result = verdict(value, movers[len(played) % 2]) if is_over else None
        game.append({"moves": moves, "result": result, "fen": fen, "played": move})
        played = [*played, move] if move else played
    return game


def random_games(variant: str, plies: int, stamp: str) -> Iterator[list[Ply]]:
    """At least three. They are kept, since pyffish is the slower side."""
    number = 0
    while plies > 0 or number < 3:
        path = GAMES / stamp / variant / f"{number}.json"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(random_game(variant, number)))
            draft.replace(path)
        game = json.loads(path.read_text())
        yield game
        plies, number = plies - len(game), number + 1


def theirs(text: str) -> tuple[Ends, Rest]:
    match = THEIR_MOVE.fullmatch(text)
    assert match, text
    promoted, start, end, suffix, _, wall = match.groups("")
    if start == end and not suffix:
        return (("wall", wall) if wall else PASS), ("", "")
    return (start, end), (promoted + suffix, wall)


def ours(text: str, has_walls: bool) -> tuple[Ends, Rest]:
    match = OUR_MOVE.fullmatch(text)
    if not match:
        return (PASS if text == "pass" else (text, "")), ("", "")
    start, end, suffix, placed, square = match.groups("")
    suffix = suffix[-1:]
    if has_walls:
        return (("wall", end) if start.endswith("@") else (start, end)), (suffix, square)
    # A piece that enters on the rook's square is written as if the rook had castled.
    ends = (square, start) if square not in ("", start) else (start, end)
    return ends, (suffix + placed.lower(), "")


def board(fen: str) -> dict[str, str]:
    squares = {}
    for rank, row in enumerate(reversed(fen.split()[0].split("[")[0].split("/")), 1):
        file = 0
        for cell in re.findall(r"\d+|\+?[^\d]~?", row):
            if not cell.isdigit():
                squares[f"{chr(97 + file)}{rank}"] = cell
            file += int(cell) if cell.isdigit() else 1
    return squares


def paired(their_moves: list[str], state: dict[str, Any]) -> tuple[dict[str, str], list[str], list[str]]:
    """Our text for each of their moves, and the moves that only they or only we have."""
    has_walls = any("," in move for move in their_moves)
    groups: dict[Ends, tuple[dict[Rest, str], list[tuple[Rest, str]]]] = defaultdict(lambda: ({}, []))
    for move in their_moves:
        ends, rest = theirs(move)
        groups[ends][0][rest] = move
    known, men = set(groups), board(state["position"])
    parsed = [(*ours(move, has_walls), move) for move in state["moves"]]
    for (start, end), rest, move in parsed:
        # Where we castle onto the rook, they name the square that the king goes to.
        if (start, end) not in known and start in men and end in men and men[start].isupper() == men[end].isupper():
            spare = known - {ends for ends, _, _ in parsed}
            along = (to for at, to in spare if at == start and to[1:] == end[1:] and (to > at) == (end > at))
            end = next(along, end)
        groups[start, end][1].append((rest, move))
    pairs, only_theirs, only_ours = {}, [], []
    for (start, _), (their_group, our_group) in groups.items():
        # We do not write a promotion or a wall that is no choice.
        if len(their_group) == len(our_group) == 1 and our_group[0][0] == ("", ""):
            our_group = [(next(iter(their_group)), our_group[0][1])]
        for rest, move in our_group:
            # We name the piece where they write `+` or `-`, and no wall that is left where the piece stood.
            suffixes = [rest[0], "+" if "+" in move else "-"] if rest[0] else [""]
            spellings = [(suffix, wall) for suffix in suffixes for wall in (rest[1], rest[1] or start)]
            rest = next((spelling for spelling in spellings if spelling in their_group), rest)
            if rest in their_group:
                pairs[their_group.pop(rest)] = move
            else:
                only_ours.append(move)
        only_theirs += their_group.values()
    return pairs, only_theirs, only_ours


def compare_boards(their_fen: str, our_fen: str, holes: set[str]) -> None:
    neutral = re.search(r"neutral:(\S+)", our_fen)
    our_men = board(our_fen) | dict.fromkeys([*holes, *(neutral[1].split(",") if neutral else [])], "*")
    their_men = board(their_fen)
    for square, man in their_men.items():
        # `Q~` was a pawn. That makes it our `+Q` only where it goes back to being one.
        if man.endswith("~") and our_men.get(square) in (man[0], "+" + man[0]):
            their_men[square] = our_men[square]

    def hands(fen: str) -> list[str]:
        return sorted("".join(re.findall(r"\[(.*)\]", fen)).strip("-"))

    if (their_men, their_fen.split()[1]) != (our_men, our_fen.split()[1]):
        raise Difference(f"pyffish has {their_fen}")
    if hands(their_fen) != hands(our_fen) and "[" in their_fen:
        raise Difference(f"pyffish has the hands of {their_fen}")


def is_forbidden_mate(variant: str, played: list[str], move: str) -> bool:
    """pyffish lists a pawn's drop that mates, and then scores it as a loss. We refuse it."""
    at = (variant, "startpos", [*played, move])
    return "@" in move and pyffish.gives_check(*at) and not pyffish.legal_moves(*at) and pyffish.game_result(*at) > 0


def compare_game(variant: str, game: list[Ply], play: list[object]) -> int:
    """Gives the number of positions that were compared."""
    holes = {square for square, man in board(pyffish.start_fen(variant)).items() if man == "*"}
    played: list[str] = []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([str(word) for word in play], text=True, **pipes) as gambol:
        assert gambol.stdin and gambol.stdout
        for ply in game:
            state = json.loads(gambol.stdout.readline() or '{"position": "nothing"}')
            try:
                if "moves" not in state:
                    raise Difference("Gambol has stopped")
                if ply["fen"]:
                    compare_boards(ply["fen"], state["position"], holes)
                result = state["result"] and (state["result"]["winner"] or "draw")
                # pyffish says when neither side can mate, but leaves it to its caller to end the game.
                if result == "draw" and not ply["result"] and state["result"]["reason"].startswith("material"):
                    if all(pyffish.has_insufficient_material(variant, "startpos", played)):
                        break
                if result != ply["result"]:
                    raise Difference(f"the result is {result}, and pyffish has {ply['result']}")
                if not ply["played"]:
                    break
                pairs, missing, extra = paired(ply["moves"], state)
                missing = [move for move in missing if not is_forbidden_mate(variant, played, move)]
                if missing or extra:
                    raise Difference(f"only pyffish has {missing[:4]}, and only Gambol {extra[:4]}")
            except Difference as difference:
                last = " ".join(played[-3:])
                raise Difference(f"at {state['position']} after {len(played)} plies ({last}): {difference}") from None
            if ply["played"] not in pairs:
                break
            print(pairs[ply["played"]], file=gambol.stdin, flush=True)
            played.append(ply["played"])
    return len(played) + 1


@dataclass
class Finding:
    name: str
    lacks: list[str]
    difference: str | None = None
    positions: int = 0
    games: int = 0


def compare(finding: Finding, gambol: Path, folder: Path, plies: int, stamp: str) -> Finding:
    play = [gambol, "play", folder / f"{finding.name}.game", "--human", "all", "--json"]
    try:
        for game in random_games(finding.name, plies, stamp):
            finding.positions += compare_game(finding.name, game, play)
            finding.games += 1
    except Difference as difference:
        finding.difference = str(difference)
    return finding


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ini", type=Path, help="Fairy-Stockfish's own variants.ini")
    parser.add_argument("names", nargs="*", help="only these variants")
    parser.add_argument("--plies", type=int, default=300, help="play games until each variant has had this many")
    parser.add_argument("--gambol", type=Path, help="use this program, and build none")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if not arguments.gambol:
        peers.run("cargo", "build", "--release", "--locked")
    gambol, ini = (arguments.gambol or peers.GAMBOL).resolve(), arguments.ini.read_text()
    stamp = hashlib.sha256(f"{pyffish.version()} {ini}".encode()).hexdigest()[:16]
    built_in = set(pyffish.variants())
    pyffish.load_variant_config(ini)
    names = arguments.names or sorted(pyffish.variants())

    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(
        arguments.jobs, initializer=load, initargs=(ini, built_in)
    ) as pool:
        command = [gambol, "import", arguments.ini, *names, "--into", folder, "--json"]
        imported = subprocess.run(command, capture_output=True, text=True, check=False)
        if not imported.stdout:
            sys.exit(imported.stderr)
        lacks = {file["name"]: file["lacks"] for file in json.loads(imported.stdout)["files"]}
        findings = [Finding(name, [], "it was not imported") for name in names if name not in lacks]
        work = (gambol, Path(folder), arguments.plies, stamp)
        jobs = [pool.submit(compare, Finding(name, lacks[name]), *work) for name in names if name in lacks]
        for finding in [*findings]:
            print(f"{finding.name}: DIFFERS: {finding.difference}")
        for finding in (job.result() for job in jobs):
            findings.append(finding)
            if finding.difference:
                print(f"{finding.name}: {'differs' if finding.lacks else 'DIFFERS'} {finding.difference}", flush=True)
            for lack in finding.lacks:
                print(f"{finding.name}: says {lack}", flush=True)

    whole = [one for one in findings if not one.difference and not one.lacks]
    silent = [one for one in findings if one.difference and not one.lacks]
    rows = {
        "agree, and lack nothing": whole,
        "agree in these games, but say that they lack something": [
            one for one in findings if not one.difference and one.lacks
        ],
        "differ, and say what they lack": [one for one in findings if one.difference and one.lacks],
        "differ in silence": silent,
    }
    print(f"\n{sum(one.positions for one in findings)} positions of {sum(one.games for one in findings)} games")
    for label, group in rows.items():
        of_built_in = sum(one.name in built_in for one in group)
        print(f"{len(group):4} {len(group) / len(findings):6.1%} {label} ({of_built_in} built in)")
    sys.exit(bool(silent) or not arguments.names and len(whole) < NEEDED * len(findings))


def load(ini: str, built_in: set[str]) -> None:
    """A worker that was forked has the file's variants already."""
    if set(pyffish.variants()) == built_in:
        pyffish.load_variant_config(ini)


if __name__ == "__main__":
    main()
