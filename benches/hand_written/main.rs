//! Two games coded by hand, as yardsticks for the general engine. `benches/peers.py` runs them.
//!
//! Usage: hunt-perft DEPTH | hunt-playouts SECONDS | fox-playouts SECONDS

mod fox;
mod hunt;

use std::time::Instant;

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, count: u32) -> u32 {
        (((self.next() >> 32) * u64::from(count)) >> 32) as u32
    }
}

/// The place of the set bit that has `skipped` others below it.
fn nth_bit(word: u64, skipped: u32) -> u32 {
    #[cfg(all(target_arch = "x86_64", target_feature = "bmi2"))]
    #[expect(unsafe_code, reason = "the instruction is enabled for the whole build")]
    return unsafe { std::arch::x86_64::_pdep_u64(1 << skipped, word) }.trailing_zeros();
    #[cfg(not(all(target_arch = "x86_64", target_feature = "bmi2")))]
    (0..skipped).fold(word, |rest, _| rest & (rest - 1)).trailing_zeros()
}

/// `game` plays one, and gives its length and whether the first player won.
fn playouts(seconds: f64, mut game: impl FnMut(&mut Dice) -> (u32, bool)) {
    let (clock, mut dice, mut totals) = (Instant::now(), Dice(1), [0u64; 3]);
    while clock.elapsed().as_secs_f64() < seconds {
        for _ in 0..1000 {
            let (plies, won) = game(&mut dice);
            totals = [totals[0] + 1, totals[1] + u64::from(plies), totals[2] + u64::from(won)];
        }
    }
    let [games, plies, wins] = totals;
    println!(
        r#"{{"playouts": {games}, "plies": {plies}, "first_wins": {wins}, "seconds": {}}}"#,
        clock.elapsed().as_secs_f64()
    );
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    match (
        arguments.get(1).map(String::as_str),
        arguments.get(2).and_then(|amount| amount.parse::<f64>().ok()),
    ) {
        (Some("hunt-perft"), Some(depth)) => {
            println!("{}", hunt::Hunt::new().perft(hunt::START, true, depth as u32))
        }
        (Some("hunt-playouts"), Some(seconds)) => {
            let mut hunt = hunt::Hunt::new();
            playouts(seconds, |dice| hunt.playout(dice));
        }
        (Some("fox-playouts"), Some(seconds)) => playouts(seconds, fox::playout),
        _ => eprintln!("These yardsticks are run by benches/peers.py."),
    }
}
