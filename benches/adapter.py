#!/usr/bin/env python3
"""Makes a peer that has no UCI speak enough of it for `gambol match`.

Usage: adapter.py open_spiel | adapter.py xboard PROGRAM
"""

import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable

# From the variant, the moves so far and the seconds allowed, to a move.
Player = Callable[[str, list[str], float], str]

OPEN_SPIEL_GAMES = ["breakthrough", "connect-four", "reversi", "go", "kalah", "lines-of-action", "havannah"]


def open_spiel() -> Player:
    import pyspiel
    from openspiel import DRAW, PAIRINGS, result_of

    pairings = {pairing.rules: pairing for pairing in PAIRINGS}

    def mirrored(move: str) -> str:
        """OpenSpiel's first player of Breakthrough starts at the top."""
        return f"{move[0]}{9 - int(move[1])}{move[2]}{9 - int(move[3])}"

    def text(variant: str, state: pyspiel.State, action: int) -> str:
        if variant == "connect-four":
            return f"D@{'abcdefg'[action]}{state.history().count(action) + 1}"
        own = state.action_to_string(action)
        if variant in pairings:
            peer = pairings[variant].peer(state.get_game(), random.Random(0), Counter())
            return peer.text(action, own)
        return mirrored(own) if variant == "breakthrough" else own if own == "pass" else f"D@{own}"

    def board(state: pyspiel.State) -> str:
        return str(state).split("Current")[0]

    def play(variant: str, moves: list[str], seconds: float) -> str:
        names = {"connect-four": "connect_four", "reversi": "othello"} | {name: it.spiel for name, it in pairings.items()}
        game = pyspiel.load_game(names.get(variant, variant))
        states = [game.new_initial_state()]
        for move in moves:
            state = states[-1].child(next(it for it in states[-1].legal_actions() if text(variant, states[-1], it) == move))
            # Its Lines of Action is drawn by a first repetition, so it goes on from when that board first came.
            first = next((place for place, it in enumerate(states) if board(it) == board(state)), None) if state.is_terminal() else None
            states = [*states, state] if first is None else states[: first + 1]
        state = states[-1]
        evaluator = pyspiel.RandomRolloutEvaluator(1, len(moves))
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 10**9, 1000, True, len(moves), False, max_wall_clock_time=seconds)
        action = bot.step(state)
        # Its Go allows a move that brings back a board.
        is_barred = variant == "go" and result_of(state.child(action)) == DRAW
        return "pass" if is_barred else text(variant, state, action)

    return play


def xboard(program: str) -> Player:
    """Its clock is set so that, over a game, it uses the time that it is allowed."""
    engine = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert engine.stdin and engine.stdout
    known, unused = 0, 0.0

    def play(_variant: str, moves: list[str], seconds: float) -> str:
        nonlocal known, unused
        start = "xboard\nprotover 2\nnew\neasy\nlevel 0 1 0\n" if known == 0 else ""
        clock = max(10 * seconds, 50 * seconds + 20 * unused)
        started = time.perf_counter()
        print(f"{start}force", *moves[known:], f"time {round(100 * clock)}", "go", sep="\n", file=engine.stdin, flush=True)
        move = next(line.split()[1] for line in engine.stdout if line.startswith("move "))
        known, unused = len(moves) + 1, unused + seconds - (time.perf_counter() - started)
        return move

    return play


def main() -> None:
    play = open_spiel() if sys.argv[1] == "open_spiel" else xboard(sys.argv[2])
    variant, moves = "chess", list[str]()
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                games = "chess" if sys.argv[1] == "xboard" else " var ".join(OPEN_SPIEL_GAMES)
                print(f"option name UCI_Variant type combo default chess var {games}\nuciok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["setoption", "name", "UCI_Variant", "value", name]:
                variant = name
            case ["position", "startpos", "moves", *played]:
                # A pass is sent as a move from a square to itself.
                moves = ["pass" if move[: len(move) // 2] * 2 == move else move for move in played]
            case ["go", "movetime", milliseconds]:
                print("bestmove", play(variant, moves, int(milliseconds) / 1000), flush=True)
            case ["quit"]:
                break


if __name__ == "__main__":
    main()
