//! Solving and analysing, which go on between requests while the page asks how they are doing.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http::StatusCode;
use serde::Deserialize;

use super::refusal::Refusal;
use super::replies::{Findings, Progress, Started};
use super::session::Session;
use super::{Host, Reply, Service, lock};
use crate::decision::Clock;
use crate::study::row::Row;
use crate::study::self_play::Watch;
use crate::study::{chart, html, self_play, table};
use crate::{Cancel, Error, Move, Position, Solution, Solver};

const MOST_AT_ONCE: usize = 2;
const KEPT: usize = 16;
const LONGEST: Duration = Duration::from_secs(600);
/// A job that nobody has asked about for this long is stopped. A hidden tab may ask only once a minute.
const FORGOTTEN: Duration = Duration::from_secs(130);
const MOST_GAMES: u64 = 10_000;
const MOST_NODES: u64 = 1_000_000;
const MOST_STRENGTHS: usize = 6;

#[derive(Default)]
pub struct Jobs(Mutex<VecDeque<Arc<Job>>>);

struct Job {
    id: String,
    host: Arc<dyn Host>,
    /// It tells the job's age.
    clock: Clock,
    cancel: Cancel,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    stage: String,
    done: u64,
    total: Option<u64>,
    /// When it was last asked about, from its start.
    asked: Duration,
    outcome: Option<Result<Findings, String>>,
}

impl Job {
    fn report(&self, stage: &str, done: u64) {
        let (mut state, age) = (lock(&self.state), self.clock.now());
        stage.clone_into(&mut state.stage);
        state.done = done;
        if age >= LONGEST.min(state.asked + FORGOTTEN) {
            self.cancel.cancel();
        }
        drop(state);
        self.host.yield_now();
    }

    fn is_running(&self) -> bool {
        lock(&self.state).outcome.is_none()
    }
}

#[derive(Deserialize)]
pub struct Start {
    /// The page names it, so that to ask again starts no second one.
    id: String,
    table: Session,
    #[serde(flatten)]
    task: Task,
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
enum Task {
    Solve,
    Analyze { games: u64, nodes: Vec<u64> },
}

pub fn start(service: &Service, Start { id, table, task }: Start) -> Reply<Started> {
    let position = table.position(service)?;
    let total = match &task {
        Task::Solve => None,
        Task::Analyze { games, nodes } => {
            let is_bounded = (1..=MOST_GAMES).contains(games)
                && (1..=MOST_STRENGTHS).contains(&nodes.len())
                && nodes.iter().all(|&nodes| nodes <= MOST_NODES);
            if !is_bounded {
                return Err(Refusal::invalid(format!(
                    "the page plays 1 to {MOST_GAMES} games at up to {MOST_STRENGTHS} strengths of at most {MOST_NODES}; `gambol analyze` can do more"
                )));
            }
            Some(games * nodes.len() as u64)
        }
    };
    let mut jobs = lock(&service.jobs.0);
    if jobs.iter().any(|job| job.id == id) {
        return Ok(Started { id });
    }
    if jobs.iter().filter(|job| job.is_running()).count() >= MOST_AT_ONCE {
        return Err(Refusal::new(
            StatusCode::TOO_MANY_REQUESTS,
            format!("{MOST_AT_ONCE} studies are running already; stop one first"),
        ));
    }
    let job = Arc::new(Job {
        id: id.clone(),
        host: Arc::clone(&service.host),
        clock: Clock::default(),
        cancel: Cancel::new(),
        state: State { total, ..State::default() }.into(),
    });
    let running = Arc::clone(&job);
    let work = move || {
        let outcome = match task {
            Task::Solve => solve(&running, &position),
            Task::Analyze { games, nodes } => analyze(&running, &position, games, &nodes),
        };
        lock(&running.state).outcome = Some(outcome.map_err(|error| Refusal::from(error).message));
    };
    service.host.spawn(Box::new(work)).map_err(Refusal::invalid)?;
    if let Some(oldest) =
        jobs.iter().position(|job| !job.is_running()).filter(|_| jobs.len() >= KEPT)
    {
        jobs.remove(oldest);
    }
    jobs.push_back(job);
    Ok(Started { id })
}

#[derive(Deserialize)]
pub struct Poll {
    id: String,
    #[serde(default)]
    cancel: bool,
}

pub fn poll(service: &Service, request: Poll) -> Reply<Progress> {
    let job = lock(&service.jobs.0).iter().find(|job| job.id == request.id).cloned();
    let job = job.ok_or_else(|| {
        Refusal::new(StatusCode::NOT_FOUND, "the server no longer has that study")
    })?;
    let mut state = lock(&job.state);
    state.asked = job.clock.now();
    if request.cancel {
        job.cancel.cancel();
    }
    let result = state.outcome.clone().transpose().map_err(Refusal::invalid)?;
    Ok(Progress { stage: state.stage.clone(), done: state.done, total: state.total, result })
}

fn solve(job: &Job, position: &Position) -> Result<Findings, Error> {
    let solution = Solver::new()
        .memory(job.host.memory())
        .cancel(&job.cancel)
        .run_with(position, &mut |stage, done| job.report(stage, done))?;
    let texts = |moves: &[Move]| moves.iter().map(Move::to_string).collect::<Vec<_>>();
    let counted = solution.positions().map(|positions| format!("Positions: {positions}."));
    Ok(Findings {
        headline: solution.headline(position.game()),
        position: Some(position.to_string()),
        best_moves: Some(texts(solution.best_moves())),
        line: Some(texts(solution.line())),
        tables: values(position, &solution).map(|table| vec![table]),
        notes: counted.iter().chain(solution.notes()).cloned().collect(),
        ..Findings::default()
    })
}

/// The first player's chance of winning after each move or throw.
fn values(position: &Position, solution: &Solution) -> Option<Vec<Vec<String>>> {
    let heading = vec![
        if position.is_chance() { "Throw" } else { "Move" }.to_owned(),
        format!("Probability of a win for {}", position.game().players()[0]),
    ];
    let row = |(after, value): &(Move, f64)| vec![after.to_string(), format!("{value:.9}")];
    let rows = solution.move_values().iter().map(row);
    (rows.len() > 0).then(|| [heading].into_iter().chain(rows).collect())
}

fn analyze(
    job: &Job,
    position: &Position,
    games: u64,
    strengths: &[u64],
) -> Result<Findings, Error> {
    let game = position.game();
    let variant = game
        .settings()
        .fold(game.title().to_owned(), |name, (option, value)| format!("{name} {option}={value}"));
    let row = Row {
        opening: self_play::OPENING,
        max_turns: self_play::MAX_TURNS,
        ..Row::new(variant, position)
    };
    let rows = strengths.iter().map(|&nodes| (Row { nodes, ..row.clone() }, position.clone()));
    let (rows, failure) = self_play::fill(
        rows.collect(),
        games,
        1,
        job.host.threads(),
        &Watch { cancel: &job.cancel, progress: &|done| job.report("Playing", done) },
    )?;
    let played: u64 = rows.iter().map(|row| row.games).sum();
    let stopped =
        if rows.iter().any(|row| row.games < games) { "Stopped early, after " } else { "" };
    let failure = failure
        .map(|error| format!("A game could not be played: {}.", Refusal::from(error).message));
    Ok(Findings {
        headline: format!("{stopped}{}.", crate::text::counted(played as usize, "game")),
        chart: Some(chart::results(&rows).into_string()),
        tables: Some(table::tables(&rows).into_iter().chain([table::endings(&rows)]).collect()),
        notes: failure
            .into_iter()
            .chain(table::starts(&rows))
            .chain([table::CAVEAT.into()])
            .collect(),
        report: Some(html::page(&rows)),
        ..Findings::default()
    })
}
