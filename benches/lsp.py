#!/usr/bin/env python3
"""How long the language server takes to answer, in milliseconds, while a line is being typed.

Usage: benches/lsp.py [FILE...]

With no file it takes every shipped game. It types the longest line of rules again, a few letters at a time, and
after each change asks one question, so that no answer has an analysis ready. Each figure is the worst over
those changes and over the files, of the least of three tries, since the machine's own pauses only ever add.
"""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
GAMBOL = os.environ.get("GAMBOL", str(ROOT / "target/release/gambol"))
TRIES = 3
CUTS = 8
QUESTIONS = ["diagnostics", "completion", "hover", "definition", "references", "rename", "documentSymbol", "semanticTokens/full", "codeAction", "formatting"]

Json = dict[str, Any]


class Server:
    def __init__(self, folder: Path):
        self.process = subprocess.Popen([GAMBOL, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.version = 0
        self.ask("initialize", {"rootUri": folder.as_uri(), "capabilities": {"general": {"positionEncodings": ["utf-32"]}}})

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def wait(self, is_it: Callable[[Json], bool]) -> None:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            if is_it(json.loads(self.process.stdout.read(2 + length))):
                return

    def ask(self, method: str, params: Json) -> None:
        self.send({"id": 1, "method": method, "params": params})
        self.wait(lambda message: "id" in message)

    def timed(self, uri: str, text: str, question: str, at: Json) -> float:
        self.version += 1
        file = {"uri": uri, "version": self.version}
        started = time.perf_counter()
        self.send({"method": "textDocument/didChange", "params": {"textDocument": file, "contentChanges": [{"text": text}]}})
        if question == "diagnostics":
            self.wait(lambda message: message.get("params", {}).get("version") == self.version)
        else:
            context = {"includeDeclaration": True, "diagnostics": []}
            more = {"range": {"start": at, "end": at}, "newName": "Renamed", "context": {} if question == "completion" else context}
            self.ask(f"textDocument/{question}", {"textDocument": file, "position": at, **{key: value for key, value in more.items() if value}})
        seconds = time.perf_counter() - started
        # As between two keys, the server is left to finish what the change began.
        time.sleep(0.02)
        return seconds


def drafts(text: str) -> Iterator[tuple[str, Json]]:
    """The text with its longest line cut short at several places, and where the cursor then is."""
    lines = text.split("\n")
    number = max((number for number, line in enumerate(lines) if not re.search('["#]', line)), key=lambda number: len(lines[number]))
    for cut in range(1, CUTS + 1):
        typed = lines[number][: len(lines[number]) * cut // CUTS]
        yield "\n".join([*lines[:number], typed, *lines[number + 1 :]]), {"line": number, "character": len(typed)}


def declared_name(text: str) -> Json | None:
    """Where the first piece or zone is declared."""
    found = ((number, re.match(r"(piece|zone) +", line)) for number, line in enumerate(text.split("\n")))
    return next(({"line": number, "character": match.end()} for number, match in found if match), None)


def main() -> None:
    worst = {question: (0.0, "") for question in QUESTIONS}
    for path in [Path(name).resolve() for name in sys.argv[1:]] or sorted(ROOT.glob("games/*.game")):
        server, uri, whole = Server(path.parent), path.as_uri(), path.read_text()
        server.send({"method": "textDocument/didOpen", "params": {"textDocument": {"uri": uri, "languageId": "gambol", "version": 0, "text": whole}}})
        for text, cursor in drafts(whole):
            for question in QUESTIONS:
                at = (question in ["hover", "definition", "references", "rename"] and declared_name(text)) or cursor
                seconds = min(server.timed(uri, text, question, at) for _ in range(TRIES))
                worst[question] = max(worst[question], (seconds, path.stem))
        server.process.terminate()
        server.process.wait()
    for question, (seconds, game) in worst.items():
        print(f"{question:20} {1000 * seconds:6.1f}  {game}")


if __name__ == "__main__":
    main()
