//! Criterion benchmarks of loading, counting and random play: `cargo bench --bench engine`.

use criterion::Criterion;
use gambol::Game;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, depth) in [
        ("chess", 4),
        ("breakthrough", 4),
        ("shogi", 4),
        ("xiangqi", 3),
        ("elephant-hunt", 5),
        ("fox-and-hounds", 9),
        ("english-draughts", 7),
        ("connect-four", 6),
        ("reversi", 7),
        ("giants", 2),
    ] {
        let start = Game::load(name).expect("the game is built in").start();
        criterion.bench_function(&format!("load/{name}"), |bencher| {
            bencher.iter(|| Game::load(name).and_then(|game| game.start().moves()))
        });
        criterion.bench_function(&format!("perft/{name}"), |bencher| {
            bencher.iter(|| start.perft(depth))
        });
        criterion.bench_function(&format!("playouts/{name}"), |bencher| {
            bencher.iter(|| start.random_wins(16, 1))
        });
    }
    criterion.final_summary();
}
