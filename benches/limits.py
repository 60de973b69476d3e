#!/usr/bin/env python3
"""How late each limit takes effect, in milliseconds, in every built-in game and in any rule files named.

Usage: benches/limits.py [FILE...]

Each figure is the worst over a few positions of a random game, of the least of three tries, since
the machine's own pauses only ever add. `go movetime` and `stop` are timed to `bestmove`, and Ctrl-C
to the end of the process; the page's Stop, to the reply that has the result. The first `go` in a
game, which builds its tables, is given apart.
"""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

GAMBOL = os.environ.get("GAMBOL", str(Path(__file__).parent.parent / "target/release/gambol"))
TIME = 0.05
TRIES = 3
TURNS = [0, 12, 40]


def start(*words: object) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    return subprocess.Popen([GAMBOL, *map(str, words)], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)


def least(lateness: Callable[[], float]) -> float:
    return min(lateness() for _ in range(TRIES))


class Engine:
    def __init__(self, game: str):
        self.process = start("uci", game)
        self.ask("isready", "readyok")

    def ask(self, request: str, answer: str = "") -> str:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        return next(line for line in self.process.stdout if line.startswith(answer)) if answer else ""

    def timed(self, request: str) -> float:
        started = time.perf_counter()
        self.ask(request, "bestmove")
        return time.perf_counter() - started

    def movetime(self) -> float:
        return self.timed(f"go movetime {1000 * TIME:.0f}") - TIME

    def stop(self) -> float:
        self.ask("go infinite")
        time.sleep(TIME)
        return self.timed("stop")

    def random_game(self) -> list[str]:
        moves: list[str] = []
        self.ask("setoption name Skill Level value 0")
        while len(moves) < max(TURNS):
            move = self.ask(f"position startpos moves {' '.join(moves)}\ngo", "bestmove").split()[1]
            if move == "(none)":
                return moves[:-1]
            moves.append(move)
        return moves

    def quit(self) -> None:
        self.process.communicate("quit\n")


def first_go(game: str) -> float:
    engine = Engine(game)
    late = engine.movetime()
    engine.quit()
    return late


def searches(game: str) -> list[float]:
    engine = Engine(game)
    moves, late = engine.random_game(), []
    engine.ask("setoption name Skill Level value 6\nposition startpos\ngo movetime 1", "bestmove")
    for turns in TURNS:
        engine.ask(f"position startpos moves {' '.join(moves[:turns])}\nisready", "readyok")
        late.append((least(engine.movetime), least(engine.stop)))
    engine.quit()
    return [max(column) for column in zip(*late)]


def seconds(game: str) -> float:
    return json.loads(start("bench", game, "--seconds", 4 * TIME, "--json").communicate()[0] or '{"seconds": 0}')["seconds"] - 4 * TIME


def interrupt(*words: object) -> float:
    process = start(*words)
    time.sleep(4 * TIME)
    started = time.perf_counter()
    process.send_signal(signal.SIGINT)
    process.communicate()
    return time.perf_counter() - started


def page_stop(game: str) -> float:
    path = Path(game)
    server = start("serve", "--port", 0, "--no-open", "--json", *(["--folder", path.parent] if path.suffix else []))
    assert server.stdout
    address = json.loads(server.stdout.readline())["url"].split("#")[0].rstrip("/")

    def post(route: str, body: dict) -> dict:
        request = urllib.request.Request(f"{address}/api/{route}", json.dumps(body).encode(), {"Content-Type": "application/json"})
        return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))

    def once() -> float:
        job = post("start-job", {"table": {"source": {"game": path.name}}, "task": "analyze", "games": 1000, "nodes": [10**6]})
        time.sleep(4 * TIME)
        started = time.perf_counter()
        try:
            while not post("poll-job", {**job, "cancel": True})["result"]:
                time.sleep(0.001)
        except urllib.error.HTTPError:
            pass  # The rules failed in some game, and the study has ended with that error.
        return time.perf_counter() - started

    try:
        return least(once)
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    games = [entry["name"] for entry in json.loads(start("list", "--json").communicate()[0])] + sys.argv[1:]
    rows = []

    def show(name: str, row: list[float]) -> None:
        print(f"{name:28}" + "".join(f"{1000 * max(late, 0):10.0f}" for late in row), flush=True)

    print(f"{'':28}" + "".join(f"{head:>10}" for head in ["first go", "movetime", "stop", "seconds", "analyze ^C", "solve ^C", "page"]))
    for game in games:
        rows.append([
            least(lambda: first_go(game)),
            *searches(game),
            least(lambda: seconds(game)),
            least(lambda: interrupt("analyze", game, "--nodes", 10**8, "--games", 10**6)),
            least(lambda: interrupt("solve", game)),
            page_stop(game),
        ])
        show(Path(game).stem, rows[-1])
    show("worst", [max(column) for column in zip(*rows)])


main()
