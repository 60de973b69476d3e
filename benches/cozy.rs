//! Chess perft by cozy-chess, to the depth given. `benches/peers.py` runs it.

use cozy_chess::Board;

fn perft(board: &Board, depth: u32) -> u64 {
    let mut nodes = 0;
    board.generate_moves(|batch| {
        if depth == 1 {
            nodes += batch.len() as u64;
            return false;
        }
        for legal in batch {
            let mut next = board.clone();
            next.play_unchecked(legal);
            nodes += perft(&next, depth - 1);
        }
        false
    });
    nodes
}

fn main() {
    match std::env::args().nth(1).and_then(|depth| depth.parse().ok()) {
        Some(depth) => println!("{}", perft(&Board::default(), depth)),
        None => eprintln!("This yardstick is run by benches/peers.py."),
    }
}
