// Generated from ../replies.rs by `UPDATE_DOCS=1 cargo test --lib replies`.

export type Added = { file: string, text: string, };

export type Adopted = { game: string, version: string, };

export type Advice = { move: string,
/**
 * The chances of the side that it is for, in a sentence.
 */
outlook: string | null, line: Array<string>,
/**
 * Only if a hint was asked for.
 */
hint: Hint | null, };

export type Arranged = { position: string, };

export type Assessment = {
/**
 * By player, from 0 to 1, where that can be told.
 */
chances: Array<number | null>, best: string | null, };

/**
 * A game that does not load has its error for `about`, and no picture.
 */
export type Card = { game: string, title: string, about: string | null,
/**
 * How many games the file has, if it has several.
 */
variants: number,
/**
 * What a search looks through, in lower case.
 */
words: string, picture?: string, };

export type Checked = { signature: string, problems: Array<Problem>,
/**
 * None if there is an error.
 */
rules: Rules | null, };

export type Completion = { label: string, kind: string, help: Array<Help>, };

export type Completions = {
/**
 * The word to replace.
 */
range: [number, number],
/**
 * The best first.
 */
items: Array<Completion>, };

export type Counter = { place: number, label: string, value: number,
/**
 * Those of its values, if they have names.
 */
names: Array<string>, };

export type Created = { game: string, };

/**
 * A move, on a picture.
 */
export type Drawn = { text: string,
/**
 * The centres that each part of it goes through, or the one that it points at.
 */
routes: Array<Array<[number, number]>>, };

export type Edit = { range: [number, number], text: string, };

export type Evaluated = { "value": { watch: Watch,
/**
 * For whom or when it is so, where that matters.
 */
context: string | null, } } | { "absence": string };

/**
 * A position in which a test has found something.
 */
export type Exhibit = { play: Play,
/**
 * As an SVG file.
 */
picture: string,
/**
 * What held there before, and what holds now.
 */
facts: [string, string] | null, gained: Array<Drawn>, lost: Array<Drawn>,
/**
 * The centres of the squares on which something else stands.
 */
altered: Array<[number, number]>, };

export type Explained = { verdict: string, steps: Array<Traced>,
/**
 * Where the rules go on in several ways from those steps, and refuse in each.
 */
ways: Array<Array<Traced>>, more_ways: number, };

export type Exported = { text: string, };

export type FailedScenario = {
/**
 * Among those of its file, from 0.
 */
place: number, title: string, problems: Array<Problem>,
/**
 * None if it could not be run, or very many have failed before it.
 */
exhibit: Exhibit | null,
/**
 * It can be made to expect what now happens.
 */
is_mendable: boolean, };

/**
 * Also the body of any reply whose status is not a success.
 */
export type Failure = { error: string, };

export type Family = { heading: string, games: Array<string>, };

export type Figure = { name: string, owner: string,
/**
 * Both together, as in "White's Pawn".
 */
title: string, bounds: [number, number, number, number], holdable: boolean, };

export type Files = { folder: string, games: Array<Card>, };

/**
 * Solving gives `position`, `best_moves`, `line` and perhaps `tables`; analysing gives `chart`, `tables` and `report`.
 */
export type Findings = { headline: string, position?: string, best_moves?: Array<string>, line?: Array<string>, chart?: string, tables?: Array<Array<Array<string>>>, notes: Array<string>, report?: string, };

export type FirstMove = { square: string, label: string, is_unmoved: boolean, };

export type Fix = { title: string, edits: Array<Edit>, };

export type Gallery = { built_in: Array<Card>,
/**
 * The built-in games that a newcomer is shown first.
 */
featured: Array<string>,
/**
 * Those of the built-in games, in order.
 */
families: Array<Family>, };

export type GameOption = { name: string, value: string,
/**
 * The file's own value.
 */
usual: string, sort: OptionSort,
/**
 * The rules that it changes, in sentences.
 */
about: Array<string>, };

export type Gathered = {
/**
 * By path, in Base64.
 */
files: { [key in string]: string }, };

export type Gesture = "travel" | "place" | "pick" | "choice";

export type Held = { figure: string, count: number, };

/**
 * Some of what is said about a word.
 */
export type Help = { "code": string } | { "prose": Array<Inline> } | { "picture": string };

/**
 * The next step of the best move.
 */
export type Hint = { key: string, words: string, squares: Array<string>, };

export type Hover = { range: [number, number], help: Array<Help>, };

export type Inline = { "text": string } | { "code": string };

export type Linked = { text: string, edition: string,
/**
 * Those that it holds.
 */
files: Array<string>,
/**
 * What has been left out.
 */
notices: Array<string>, };

export type NotedMove = {
/**
 * As a save has it.
 */
text: string,
/**
 * The comments that lead up to it.
 */
before: Array<string>,
/**
 * Such as `!?`, or `$22` for one that has no sign.
 */
glyphs: Array<string>, after: Array<string>,
/**
 * The places of the next move, and then of its alternatives.
 */
children: Array<number>, };

export type Notes = { tags: Array<[string, string]>,
/**
 * A tree of moves, whose first node is the position before any.
 */
nodes: Array<NotedMove>, };

export type Objection = {
/**
 * A sentence, if a reason is known.
 */
reason: string | null, };

/**
 * What a link holds.
 */
export type Opening = { game: string, play: SharedPlay,
/**
 * The same for links that have the same files and options.
 */
edition: string, notices: Array<string>, };

export type OptionSort = "switch" | "number" | "squares";

/**
 * What stands on the board.
 */
export type Picture = {
/**
 * The same for two that have the same on every square.
 */
look: string,
/**
 * Seeds, and the lower pieces of stacks, as SVG.
 */
beneath: string, pieces: Array<Piece>,
/**
 * The marks over them.
 */
over: string, };

export type Piece = { figure: string, at: string,
/**
 * Where it is drawn, which on a stack is not the centre of its square.
 */
point: [number, number], squares: Array<string>, };

/**
 * The options, start and moves that lead to a position. A link holds this too.
 */
export type Play = { options: { [key in string]: string },
/**
 * The first position, if it is not the usual one.
 */
start: string | null, moves: Array<string>, };

export type Played = { mover: number, text: string,
/**
 * In the notation that was asked for.
 */
written: string, is_throw: boolean,
/**
 * Each with its meaning.
 */
signs: Array<[string, string]>, };

export type Player = { name: string, colour: string, };

/**
 * One piece on the board.
 */
export type Portrait = { rules: Array<string>,
/**
 * As HTML.
 */
diagrams: string,
/**
 * Where it could go, if it were its owner's turn.
 */
reach: Array<string>, };

/**
 * One that has no place in a file has only a severity and a message.
 */
export type Problem = { severity: Severity, message: string, hint?: string | null, file?: string, line?: number,
/**
 * In the editor's text. Like every place in that, it is counted in UTF-16.
 */
range?: [number, number], fixes?: Array<Fix>, };

export type Progress = { stage: string, done: number, total: number | null, result: Findings | null, };

export type Reading = Stored | Failure;

/**
 * By route.
 */
export type Replies = { gallery: Gallery, files: Files, watch: Watched, check: Checked, save: Saved, highlight: Array<[number, number, string]>, complete: Completions | null, hover: Hover | null, format: Exported, evaluate: Evaluated | null, why: Explained, test: Tested, accept: Saved, addScenario: Added, mendScenario: Saved, view: View, arrange: Arranged, export: Exported, resume: Uploaded, share: Linked, openLink: Opening, adopt: Adopted, gather: Gathered, think: Advice, assess: Assessment, portrait: Portrait, objection: Objection, threats: Threats, options: Array<GameOption>, create: Created, startJob: Started, pollJob: Progress, };

export type Resumed = { game: string, players: Array<string>, play: Play,
/**
 * The players whom the computer plays, if that is known.
 */
computer: Array<string> | null,
/**
 * By player.
 */
levels: Array<number>, notices: Array<string>,
/**
 * Only PGN has these.
 */
notes: Notes | null, heading: string | null, };

export type Rules = { stamp: string, title: string,
/**
 * What the game is about, and its rules in brief.
 */
aims: Array<string>,
/**
 * The values of the option `variant`, if the file has several games, and the one that it has.
 */
variants: Array<string>, variant: string | null,
/**
 * As HTML.
 */
sheet: string, };

export type Saved = { version: string, };

export type ScenarioTests = { file: TestFile,
/**
 * Why none could be run.
 */
problems: Array<Problem>, count: number, failures: Array<FailedScenario>, };

/**
 * One thing that happens in a move.
 */
export type Scene = { picture: Picture,
/**
 * The anchors that pieces leave and come to.
 */
journeys: Array<[string, string]>,
/**
 * The squares whose numbers change.
 */
counted: Array<string>, };

/**
 * What stays the same from move to move.
 */
export type Scenery = { key: string, bounds: [number, number, number, number], markup: string, clip: string | null,
/**
 * The shifts that bring a square back to itself, where edges wrap.
 */
echoes: Array<[number, number]>,
/**
 * The centre of each.
 */
squares: { [key in string]: [number, number] },
/**
 * The shape of each. Where two overlap, a click means the later.
 */
tiles: { [key in string]: Tile }, figures: { [key in string]: Figure }, zones: Array<Zone>, players: Array<Player>,
/**
 * Those on pieces that not everyone can read. Such pieces also have letters and pictures.
 */
characters: string, };

/**
 * What a position holds beside its pieces and hands.
 */
export type Settings = {
/**
 * The pieces whose first move makes a difference.
 */
first_moves: Array<FirstMove>, counters: Array<Counter>,
/**
 * The numbers that squares or pieces have.
 */
numbers: Array<Counter>, };

export type Severity = "error" | "warning";

/**
 * A link holds this, so its fields are fixed.
 */
export type SharedPlay = {
/**
 * The computer's level by player, or none for a person.
 */
levels: Array<number | null>, flipped: boolean, options: { [key in string]: string },
/**
 * The first position, if it is not the usual one.
 */
start: string | null, moves: Array<string>, };

export type SnapshotState = "same" | "missing" | "changed";

export type SnapshotTest = {
/**
 * A built-in game has none, and its edits are compared with the game as it is built in.
 */
file: TestFile | null, state: SnapshotState,
/**
 * A diff from the stored snapshot; or if there is none, the new one.
 */
text: string,
/**
 * Names the new snapshot, so that no other is accepted in its place.
 */
digest: string, changes: Array<Exhibit>, };

export type Started = { id: string, };

/**
 * One part of a turn that can be chosen next.
 */
export type Step = {
/**
 * Names it among the steps that have been taken.
 */
key: string,
/**
 * The keys of more steps of the same piece, which are taken with it.
 */
then: Array<string>,
/**
 * It is one hop of a chain that can go on.
 */
is_hop: boolean, gesture: Gesture, label: string,
/**
 * What a choice of words does, and the marks that show it.
 */
effect: [string, Trail] | null,
/**
 * The piece as it will then look.
 */
figure: string | null,
/**
 * The kind and owner, whichever way it is turned.
 */
family: string | null,
/**
 * The anchor that it leaves.
 */
from: string | null,
/**
 * The anchor that it comes to.
 */
to: string | null, squares: Array<string>,
/**
 * More squares on which a click means it.
 */
also: Array<string>, via: Array<string>, victims: Array<string>,
/**
 * Marks on the squares where a big piece would be attacked.
 */
danger: string | null,
/**
 * The whole move, if this step leaves nothing more to choose.
 */
completes: string | null, };

export type Stored = { text: string, version: string, };

export type Tally = { owner: number | null, held: Array<Held>, notes: Array<string>, };

export type TestFile = { name: string,
/**
 * None if it is not there.
 */
version: string | null, };

export type Tested = { snapshot: SnapshotTest,
/**
 * None if the file is not there.
 */
scenarios: ScenarioTests | null,
/**
 * They fail nothing.
 */
notes: Array<string>, };

export type Threats = {
/**
 * The anchor of each piece that could be taken, with that of a piece that could take it.
 */
threats: Array<[string, string | null]>, words: string, };

export type Tile = {
/**
 * The path within which a click means it.
 */
outline: string,
/**
 * The path that is coloured to mark it.
 */
spot: string,
/**
 * The degrees by which a piece on it is turned.
 */
turn: number,
/**
 * It is an edge, or a vertex where edges meet.
 */
is_thin: boolean, };

/**
 * A step of the rules, as it was run.
 */
export type Traced = {
/**
 * If it is a base.
 */
file: string | null, line: number | null,
/**
 * If it is in the editor's text.
 */
range: [number, number] | null, text: string, watches: Array<Watch>, notes: Array<string>, refusal: string | null, squares: Array<string>, };

/**
 * What a move leaves to see, or would.
 */
export type Trail = {
/**
 * The squares that each piece has gone through.
 */
routes: Array<Array<string>>,
/**
 * The pieces that have left the board, where they stood.
 */
fallen: Array<Piece>,
/**
 * The other squares on which something has changed.
 */
changed: Array<string>, };

export type Uploaded = Resumed | { games: Array<string>, };

/**
 * All that the page needs to show a position and offer its moves.
 */
export type View = {
/**
 * None if the page has it already.
 */
scenery: Scenery | null, position: string, cursor: number, history: Array<Played>,
/**
 * The moves that other lines turn off with, as they were asked for and in the notation of the list.
 */
branches: Array<[number, string, string]>, most_moves: number, fault: string | null, warnings: Array<string>, mover: number,
/**
 * That player is to throw, and so has no steps to choose among.
 */
is_chance: boolean, check: boolean, result: string | null,
/**
 * The marks under the pieces, as SVG.
 */
under: string, picture: Picture,
/**
 * How the last move came about, or this turn so far. The first is the board before it.
 */
story: Array<Scene>,
/**
 * What that has left to see.
 */
trail: Trail,
/**
 * The same in sentences, with any throws since.
 */
happened: Array<string>,
/**
 * The squares that show why the game has ended.
 */
decisive: Array<string>,
/**
 * What the marks on attacked squares mean.
 */
perils: Array<string>,
/**
 * By square, in words: the pieces beneath the top one, and the numbers.
 */
contents: { [key in string]: string }, tallies: Array<Tally>,
/**
 * How many steps of the present turn have been taken.
 */
taken: number,
/**
 * What the player is to do, to follow "White to".
 */
task: string,
/**
 * Why, in a sentence.
 */
reason: string | null,
/**
 * The rules' own question, which the steps answer.
 */
prompt: string | null, steps: Array<Step>,
/**
 * Only while a position is being set up.
 */
settings: Settings | null, };

/**
 * An expression with its value, and those within it.
 */
export type Watch = { words: string, squares: Array<string>, parts: Array<Watch>, };

export type Watched = { folder: string, stored: Reading,
/**
 * Changes with any file that the rules in the editor need.
 */
signature: string, };

export type Zone = { name: string, squares: Array<string>, };
