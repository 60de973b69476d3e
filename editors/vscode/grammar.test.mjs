// Reads rule text with the TextMate grammar, through the library that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path, encoding) => readFileSync(new URL(path, import.meta.url), encoding);
await oniguruma.loadWASM(read("node_modules/vscode-oniguruma/release/onig.wasm"));
const written = JSON.parse(read("gambol.tmLanguage.json", "utf8"));
const grammar = await new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => written }).loadGrammar("source.gambol");

/** Each coloured stretch of a line, with the start of its scope. */
const coloured = (line) =>
  grammar
    .tokenizeLine(line, textmate.INITIAL)
    .tokens.filter(({ scopes }) => scopes.length > 1)
    .map(({ startIndex, endIndex, scopes }) => `${line.slice(startIndex, endIndex)}:${scopes[1].split(".", 2).join(".")}`);

test("its keywords are those of the language", () => {
  const rules = read("../../grammar/game.pest", "utf8").match(/^k_.*/gm);
  const spellings = (rule) => [...rule.matchAll(/\^"(\w+)"( ~ \^"s"\?)?/g)].flatMap(([, word, plural]) => (plural ? [word, `${word}s`] : [word]));
  const listed = written.patterns.find(({ name }) => name === "keyword.control.gambol").match.match(/\(\?i:(.*)\)/)[1];
  assert.deepEqual(listed.split("|"), [...new Set(rules.flatMap(spellings))].sort());
});

test("each sort of word has its scope", () => {
  const cases = {
    'piece Éléphant { size 2x2; moves nD [F?R] (1,3) to a1 } # "so"': 'piece:keyword.control Éléphant:entity.name size:keyword.control 2x2:constant.numeric moves:keyword.control nD [F?R] (1,3):string.regexp to:keyword.control a1:constant.numeric # "so":comment.line',
    'rule "A # is \\"no\\" comment" “nor # here”': 'rule:keyword.control "A # is \\"no\\" comment":string.quoted “nor # here”:string.quoted',
    "Draw when count(Rook) >= 2": "Draw:keyword.control when:keyword.control count:support.function >:keyword.operator =:keyword.operator 2:constant.numeric",
    "moves like Rook": "moves:keyword.control like:keyword.control",
    "attacked by White": "attacked:keyword.control by:keyword.control",
  };
  for (const [line, wanted] of Object.entries(cases)) assert.equal(coloured(line).join(" "), wanted);
});
