#!/usr/bin/env python3
"""Times OpenSpiel's random games, which run in C++, in turns a second.

Its rollouts do not say how long they were, so `--length` first finds the mean length of a game.
"""

import argparse
import json
import random
import time

import pyspiel


def mean_length(game: pyspiel.Game, is_split: bool) -> float:
    """With `is_split`, a player's actions in a row are one turn."""
    rng, started, games, turns = random.Random(1), time.perf_counter(), 0, 0
    while games < 30 or time.perf_counter() - started < 1:
        state, last = game.new_initial_state(), None
        while not state.is_terminal():
            if state.is_chance_node():
                actions, weights = zip(*state.chance_outcomes())
                state.apply_action(rng.choices(actions, weights)[0])
                continue
            turns += not is_split or state.current_player() != last
            last = state.current_player()
            state.apply_action(rng.choice(state.legal_actions()))
        games += 1
    return turns / games


def seconds_for(game: pyspiel.Game, rollouts: int) -> float:
    """A search of two simulations is two calls of the C++ evaluator, which Python cannot call alone."""
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(rollouts, 1), 2.0, 2, 100, False, 1, False)
    started = time.perf_counter()
    bot.step(state)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--length", action="store_true", help="print the mean length of a game, and stop")
    parser.add_argument("--split", action="store_true", help="a turn may take several actions")
    parser.add_argument("--turns", type=float, default=1.0, help="the mean length of a game")
    parser.add_argument("--seconds", type=float, default=1.0)
    arguments = parser.parse_args()
    game = pyspiel.load_game(arguments.game)
    if arguments.length:
        return print(mean_length(game, arguments.split))
    rollouts = max(5, round(5 * arguments.seconds / seconds_for(game, 5)))
    print(json.dumps({"plies": 2 * rollouts * arguments.turns, "seconds": seconds_for(game, rollouts)}))


if __name__ == "__main__":
    main()
