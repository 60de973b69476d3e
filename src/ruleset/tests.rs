//! A dice game on named squares, with no rule file, put through all that takes any game.

use std::sync::Arc;

use super::{Profile, ReadPosition, Ruleset};
use crate::bits::CellSet;
use crate::decision::{
    Action, Description, Ending, GameState, Halt, Info, Judging, Limit, Node, Packed, Part, mix,
};
use crate::diagnostic::{Fault, Problem, Sources, Span};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::board::Board;
use crate::equipment::looks::Looks;
use crate::equipment::piece::Kind;
use crate::equipment::{Equipment, Seat};
use crate::game::Origin;
use crate::notation::move_text;
use crate::notation::typed::{self, Token};
use crate::{Game, Search, Solver};

/// Each player's road, from the start to home.
const ROADS: [[&str; 5]; 2] =
    [["gate", "lane", "bridge", "hill", "home"], ["ford", "wood", "mill", "farm", "inn"]];
pub const WORDS: [&str; 4] = ["walk", "throw", "miss", "hit"];

/// Two race home. A player walks one place, or throws a die, whose `hits` faces of four go three.
#[derive(Clone)]
pub struct Race {
    about: Arc<About>,
    hits: Option<u32>,
    stack: Vec<Standing>,
    limit: Limit,
}

struct About {
    equipment: Equipment,
    info: Arc<Info>,
    profile: Profile,
    sources: Sources,
}

#[derive(Clone, Copy)]
struct Standing {
    places: [usize; 2],
    mover: usize,
    is_throwing: bool,
}

impl Standing {
    fn pack(self) -> Packed {
        [self.places[0], self.places[1], self.mover, self.is_throwing.into()]
            .map(|number| number as u64)
            .into()
    }

    fn unpack(packed: &[u64]) -> Self {
        let [first, second, mover, throwing] = [0, 1, 2, 3].map(|word| packed[word] as usize);
        Standing { places: [first, second], mover, is_throwing: throwing == 1 }
    }

    fn runner(self, owner: usize) -> Piece {
        Piece { anchor: 5 * owner + self.places[owner], kind: 0, owner, form: 0, unmoved: false }
    }

    fn after(mut self, action: Action) -> Self {
        self.is_throwing = WORDS[action.number()] == "throw";
        self.places[self.mover] = (self.places[self.mover] + [1, 0, 0, 3][action.number()]).min(4);
        self.mover ^= usize::from(!self.is_throwing);
        self
    }
}

fn equipment() -> Equipment {
    let mut board = Board::full(5, 2);
    board.own_names = ROADS.concat().into_iter().map(String::from).collect();
    let span = Span::default();
    let seat =
        |name: &str| Seat { name: name.into(), facing: None, span, turn_span: span, waiting: None };
    let runner = Kind {
        name: "Runner".into(),
        symbol: "R".into(),
        forms: vec![vec![(0, 0)]],
        home: vec![CellSet::default(); 3],
        ..Kind::default()
    };
    let looks = Looks {
        colours: vec![None; 3],
        art: vec![vec![]],
        glyphs: vec![vec![]],
        ..Looks::default()
    };
    Equipment {
        board,
        players: vec![seat("Red"), seat("Blue")],
        kinds: vec![runner],
        looks,
        ..Equipment::default()
    }
}

impl Race {
    fn new(places: [usize; 2], hits: Option<u32>) -> Self {
        let equipment = equipment();
        let profile = Profile {
            title: "Race".into(),
            normal_form: vec![format!("hits {hits:?}")],
            words: WORDS.map(String::from).into(),
            end_rules: vec!["first home".into()],
            ..Profile::default()
        };
        let info = Info { has_chance: hits.is_some(), ..Info::new(&equipment, WORDS.len()) }.into();
        let sources = Sources::single("race", "");
        let stack = vec![Standing { places, mover: 0, is_throwing: false }];
        Race {
            about: About { equipment, info, profile, sources }.into(),
            hits,
            stack,
            limit: Limit::default(),
        }
    }

    pub fn at(places: [usize; 2], hits: Option<u32>) -> Box<dyn GameState> {
        Box::new(Race::new(places, hits))
    }

    pub fn game(hits: Option<u32>) -> Game {
        Game::new(Race::new([0, 0], hits), Origin::Text, Default::default(), Vec::new())
    }

    fn now(&self) -> Standing {
        self.stack[self.stack.len() - 1]
    }
}

impl Ruleset for Race {
    fn equipment(&self) -> &Equipment {
        &self.about.equipment
    }

    fn info(&self) -> &Info {
        &self.about.info
    }

    fn profile(&self) -> &Profile {
        &self.about.profile
    }

    fn sources(&self) -> &Sources {
        &self.about.sources
    }

    fn start(&self) -> Packed {
        self.pack()
    }

    fn arrange(&self, view: &Arrangement) -> Packed {
        let places = [0, 1].map(|owner| view.pieces[owner].anchor % 5);
        Standing { places, mover: view.to_move, is_throwing: false }.pack()
    }

    fn read_position(&self, text: &str) -> Result<ReadPosition, Fault> {
        let fields: [&[&str]; 4] = [&ROADS[0], &ROADS[1], &["Red", "Blue"], &["moves", "throws"]];
        let mut words = text.split(' ');
        let read = |field: &[&str]| {
            let word = words.next()?;
            Some(field.iter().position(|known| *known == word)? as u64)
        };
        let fault = || Problem::Data("this is no race".into()).at(Span::new(0, 0..text.len()));
        let packed = fields.into_iter().map(read).collect::<Option<_>>().ok_or_else(fault)?;
        Ok(ReadPosition { packed, move_number: 1, warnings: Vec::new() })
    }

    fn write_position(&self, position: &[u64], _: u32) -> String {
        let Standing { places, mover, is_throwing } = Standing::unpack(position);
        let (name, verb) =
            (self.equipment().owner_name(mover), if is_throwing { "throws" } else { "moves" });
        [ROADS[0][places[0]], ROADS[1][places[1]], name, verb].join(" ")
    }

    fn state(&self, position: &[u64]) -> Box<dyn GameState> {
        Box::new(Race { stack: vec![Standing::unpack(position)], ..self.clone() })
    }
}

impl GameState for Race {
    fn info(&self) -> &Arc<Info> {
        &self.about.info
    }

    fn node(&mut self, _: Judging) -> Result<Node, Halt> {
        let Standing { places, mover, is_throwing } = self.now();
        Ok(match places.iter().position(|&place| place == 4) {
            Some(winner) => Node::Over(Ending { winner: Some(winner), loser: None, rule: Some(0) }),
            None if is_throwing => Node::Chance,
            None => Node::Player(mover),
        })
    }

    fn mover(&self) -> usize {
        self.now().mover
    }

    fn is_mid_turn(&self) -> bool {
        false
    }

    fn actions(&mut self, actions: &mut Vec<Action>) -> Result<(), Halt> {
        let numbers = match self.node(Judging::TIMELESS)? {
            Node::Player(_) => 0..1 + u32::from(self.hits.is_some()),
            Node::Chance => 2..4,
            Node::Over(_) => 0..0,
        };
        *actions = numbers.map(Action::new).collect();
        Ok(())
    }

    fn weight(&self, action: Action) -> u32 {
        let hits = self.hits.unwrap_or(0);
        [1, 1, 4 - hits, hits][action.number()]
    }

    fn describe(&mut self, action: Action) -> Result<Description, Halt> {
        let (now, word) = (self.now(), WORDS[action.number()]);
        let (from, to) = (now.runner(now.mover), now.after(action).runner(now.mover));
        let part = match word {
            "walk" => Part::Travel {
                from,
                to,
                via: vec![],
                victims: CellSet::default(),
                term: None,
                jumps: None,
            },
            _ => Part::Word(word.into()),
        };
        Ok(Description { text: self.spell(&part), parts: vec![part], ..Description::default() })
    }

    fn spell(&self, part: &Part) -> String {
        move_text::text(self.equipment(), std::slice::from_ref(part))
    }

    fn apply(&mut self, action: Action) -> Result<(), Halt> {
        if self.limit.is_reached(0) {
            return Err(Halt::Stopped);
        }
        self.stack.push(self.now().after(action));
        Ok(())
    }

    fn depth(&self) -> usize {
        self.stack.len() - 1
    }

    fn rewind(&mut self, depth: usize) {
        self.stack.truncate(depth + 1);
    }

    fn join_last(&mut self) {
        self.stack.swap_remove(self.stack.len() - 2);
    }

    fn key(&self) -> u64 {
        self.pack().iter().fold(0, |key, &word| mix(key, word))
    }

    fn view(&self) -> Arrangement {
        let pieces = vec![self.now().runner(0), self.now().runner(1)];
        Arrangement { pieces, to_move: self.mover(), ..Arrangement::default() }
    }

    fn pack(&self) -> Packed {
        self.now().pack()
    }

    fn load(&mut self, packed: &[u64]) {
        self.stack = vec![Standing::unpack(packed)];
    }

    fn fork(&self) -> Box<dyn GameState> {
        Box::new(Race { stack: vec![self.now()], ..self.clone() })
    }

    fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
    }

    fn work(&self) -> u64 {
        0
    }
}

#[test]
fn a_throw_is_a_move_of_its_own() {
    let game = Race::game(Some(1));
    let texts = |position: &crate::Position| {
        position.moves().unwrap().iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(texts(&game.start()), ["gate-lane", "throw"]);
    let throwing = game.start().play_text("throw").unwrap();
    assert_eq!(texts(&throwing), ["hit", "miss"]);
    assert_eq!(game.position("gate ford Red throws").unwrap(), throwing);
    assert_eq!(game.start().perft(2).unwrap(), 4);

    let (mut state, hit) =
        (throwing.state().unwrap(), throwing.parse_move("hit").unwrap().actions()[0]);
    assert_eq!((state.node(), state.probability(hit).unwrap()), (crate::Node::Chance, 0.25));
    state.apply(hit).unwrap();
    assert_eq!(game.squares()[state.view().pieces()[0].squares()[0]].name(), "hill");
    let hits = (0..400).filter(|&seed| {
        Search::new().nodes(50).seed(seed).run(&throwing).unwrap().unwrap().best().text() == "hit"
    });
    assert!((70..130).contains(&hits.count()));
}

#[test]
fn squares_are_typed_and_drawn_by_their_own_names() {
    let start = Race::game(None).start();
    assert_eq!(
        start.play_text("Gate Lane").unwrap().diagram(),
        "  r       ·       ·       ·       ·\nford    wood    mill    farm     inn\n\n (·)     [R]      ·       ·       ·\ngate    lane   bridge   hill    home\n"
    );
    let refusal = |typed| start.play_text(typed).unwrap_err().to_string();
    assert_eq!(refusal("lane-hill"), "lane-hill cannot be played: there is no piece on lane");
    assert_eq!(refusal("a1b1"), "a1b1 cannot be played: moves here look like gate-lane");
    let mut board = Board::full(3, 1);
    board.own_names = ["Hand", "hand-1", "top"].map(String::from).into();
    let squares = [1, 0, 2].map(|file| Token::Square((file, 0)));
    assert_eq!(typed::tokens(&board, "hand-1-hand-top"), squares);
    #[cfg(feature = "tools")]
    assert!(crate::render::svg::diagram(&start, false).contains(">bridge</text>"));
}

#[test]
fn the_computer_plays_solves_and_records_it() {
    let late = Race::game(Some(3)).position("lane farm Red moves").unwrap();
    assert_eq!(Search::new().nodes(2000).run(&late).unwrap().unwrap().best().text(), "throw");
    let end =
        late.play_text("throw").unwrap().play_text("hit").unwrap().outcome().unwrap().unwrap();
    assert_eq!((end.summary(), end.reason()), ("Red wins", "first home"));

    let solution = Solver::new().run(&Race::game(None).start()).unwrap();
    assert_eq!((solution.winner(), solution.line().len()), (Some("Red"), 7));

    let snapshot = crate::testing::snapshot(&Race::game(None)).unwrap();
    assert!(
        snapshot.contains("hill-home\nhome farm Blue moves\nRed won (first home)"),
        "{snapshot}"
    );
    let sheet = late.game().rule_sheet();
    assert!(sheet.contains("Runner (R)") && !sheet.contains("no moves"), "{sheet}");
    assert_ne!(late.game().fingerprint(), Race::game(Some(1)).fingerprint());
}

#[cfg(feature = "tools")]
#[test]
fn a_study_throws_its_dice_by_weight() {
    use crate::study::row::Row;
    use crate::study::self_play::{self, Watch};

    // Red wins with one hit in four, or else Blue at once.
    let start = Race::game(Some(1)).position("lane farm Red throws").unwrap();
    let row = Row { nodes: 100, max_turns: 50, opening: 0, ..Row::new("race".into(), &start) };
    let watch = Watch { cancel: &crate::Cancel::new(), progress: &|_| {} };
    let (rows, error) = self_play::fill(vec![(row, start)], 400, 1, 1, &watch).unwrap();
    assert!(error.is_none());
    assert!((70..130).contains(&rows[0].wins[0]), "{:?}", rows[0].wins);
    assert_eq!(rows[0].wins[0] + rows[0].wins[1], 400);
}

#[test]
fn the_solver_weighs_a_throw() {
    // Blue walks home next, so only a hit wins.
    let late = Race::game(Some(1)).position("lane farm Red moves").unwrap();
    let solution = Solver::new().run(&late).unwrap();
    let values: Vec<_> =
        solution.move_values().iter().map(|(it, value)| (it.text(), *value)).collect();
    assert_eq!(values, [("throw", 0.25), ("lane-bridge", 0.0)]);
    assert_eq!((solution.value(), solution.winner(), solution.plies()), (Some(0.25), None, None));
    assert_eq!(solution.line(), solution.best_moves());

    let throwing = Solver::new().run(&late.play_text("throw").unwrap()).unwrap();
    assert_eq!((throwing.value(), throwing.best_moves().len()), (Some(0.25), 0));
    assert_eq!(Solver::new().run(&Race::game(None).start()).unwrap().value(), Some(1.0));
}

#[test]
fn a_seed_gives_the_same_throws_whatever_is_played() {
    let start = Race::game(Some(1)).start();
    let early = start.play_text("throw").unwrap();
    let late = start.play_text("gate-lane").unwrap().play_text("throw").unwrap();
    let thrown = |position: &crate::Position| {
        (0..40).map(|seed| position.throw(seed).unwrap().unwrap().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(thrown(&early), thrown(&late));
    let second = early.play_text("miss").unwrap().play_text("throw").unwrap();
    assert_ne!(thrown(&early), thrown(&second));
    assert_eq!((second.turns_played(), start.throw(1).unwrap()), (2, None));
}
