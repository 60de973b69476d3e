//! The command line. It is no part of the library's API.

mod analyze;
mod arguments;
mod bench;
mod best;
mod check;
mod contest;
mod diff;
mod eval;
mod export;
mod fmt;
mod import;
mod list;
mod lsp;
mod new;
mod output;
mod perft;
mod piece;
mod play;
mod progress;
mod rules;
#[cfg(feature = "serve")]
mod serve;
mod show;
mod solve;
mod test;
mod uci;
mod watch;
mod why;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use output::{Failure, Output};

/// Write a board game as a short text file, then play, test and solve it.
#[derive(Parser)]
#[command(
    name = "gambol",
    version,
    max_term_width = 100,
    after_help = "\
GAME is the path of a .game file or a Zillions .zrf file, or the name of a built-in game.

Start with:
  gambol serve
  gambol play elephant-hunt"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print the result as JSON
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List or search the built-in games, or list the variants in a Zillions file
    List(list::Arguments),
    /// Play in the terminal, against the computer or another person
    Play(play::Arguments),
    /// Play and edit games in a browser
    #[cfg(feature = "serve")]
    Serve(serve::Arguments),
    /// Show a position: its board, legal moves and result
    Show(show::Arguments),
    /// Print a game's rule sheet, with a diagram for each piece
    Rules(rules::Arguments),
    /// Write a starter rule file
    New(new::Arguments),
    /// Write rule files for Fairy-Stockfish's variants, from a variants.ini or by name
    Import(import::Arguments),
    /// Draw and describe a move in Betza notation
    Piece(piece::Arguments),
    /// Report the errors and likely mistakes in rule files
    Check(check::Arguments),
    /// Work out an expression in a position: squares, a number or a test
    Eval(eval::Arguments),
    /// Tell what a move does or what refuses it, line by line; or why the game is over
    Why(why::Arguments),
    /// Lay rule files out in the standard way
    Fmt(fmt::Arguments),
    /// Act as a language server, for an editor
    Lsp(lsp::Arguments),
    /// Check rule files against their snapshots and scenarios
    Test(test::Arguments),
    /// Find a short play after which two games disagree
    Diff(diff::Arguments),
    /// Find the computer's move
    Best(best::Arguments),
    /// Find the result of perfect play
    Solve(solve::Arguments),
    /// Measure a game's balance by self-play
    Analyze(analyze::Arguments),
    /// Play two settings or other engines against each other
    Match(Box<contest::Arguments>),
    /// Act as a UCI engine
    Uci(uci::Arguments),
    /// Count the move sequences of a given length
    Perft(perft::Arguments),
    /// Measure how fast random games are played
    Bench(bench::Arguments),
    /// Print a script that completes commands in your shell
    #[command(after_help = "Example:\n  source <(gambol completions bash)")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// Exits with 0 when done, 1 when the input or a test is at fault, and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut out = Output::new(cli.json);
    let done = match cli.command {
        Command::List(arguments) => list::run(&arguments, &mut out),
        Command::Play(arguments) => play::run(&arguments, &mut out),
        #[cfg(feature = "serve")]
        Command::Serve(arguments) => serve::run(&arguments, &mut out),
        Command::Show(arguments) => show::run(&arguments, &mut out),
        Command::Check(arguments) => check::run(&arguments, &mut out),
        Command::Eval(arguments) => eval::run(&arguments, &mut out),
        Command::Why(arguments) => why::run(&arguments, &mut out),
        Command::Fmt(arguments) => fmt::run(&arguments, &mut out),
        Command::Rules(arguments) => rules::run(&arguments, &mut out),
        Command::New(arguments) => new::run(&arguments, &mut out),
        Command::Import(arguments) => import::run(&arguments, &mut out),
        Command::Piece(arguments) => piece::run(&arguments, &mut out),
        Command::Test(arguments) => test::run(&arguments, &mut out),
        Command::Diff(arguments) => diff::run(&arguments, &mut out),
        Command::Best(arguments) => best::run(&arguments, &mut out),
        Command::Solve(arguments) => solve::run(&arguments, &mut out),
        Command::Analyze(arguments) => analyze::run(&arguments, &mut out),
        Command::Match(arguments) => contest::run(&arguments, &mut out),
        Command::Lsp(_) => lsp::run(),
        Command::Uci(arguments) => uci::run(&arguments, &mut out),
        Command::Perft(arguments) => perft::run(&arguments, &mut out),
        Command::Bench(arguments) => bench::run(&arguments, &mut out),
        Command::Completions { shell } => out.text(&completions(shell)),
    };
    match done {
        Ok(()) | Err(Failure::PipeClosed) => return ExitCode::SUCCESS,
        Err(Failure::Error(error)) => out.error(&error),
        Err(Failure::Unwritable(error)) => {
            out.error(&crate::Error::Request(format!("cannot write the result: {error}")))
        }
        Err(Failure::Reported) => {}
    }
    ExitCode::FAILURE
}

/// Only here is GAME a closed list, since that is how a shell learns the built-in names.
fn completions(shell: clap_complete::Shell) -> String {
    // Given a list, zsh would offer no files beside it.
    let offer_games = |argument: clap::Arg| match argument.get_id().as_str() {
        "game" if shell != clap_complete::Shell::Zsh => {
            argument.value_parser(crate::Game::builtin_names())
        }
        _ => argument,
    };
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(offer_games));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "gambol", &mut script);
    String::from_utf8_lossy(&script).trim_end().to_owned()
}
