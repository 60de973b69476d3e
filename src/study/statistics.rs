//! How far a share that was measured on some games can be trusted.

use serde::Serialize;

/// For 95% confidence.
const Z: f64 = 1.96;

/// A share, and Wilson's interval for it. With draws counted as halves it is a little too wide.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Share {
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Share {
    pub fn new(points: f64, games: u64) -> Self {
        let games = games as f64;
        if games == 0.0 {
            return Share { share: 0.0, low: 0.0, high: 1.0 };
        }
        let share = points / games;
        let centre = (points + Z * Z / 2.0) / (games + Z * Z);
        let margin = Z * (games * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (games + Z * Z);
        Share { share, low: (centre - margin).max(0.0), high: (centre + margin).min(1.0) }
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:.0}% ({:.0}-{:.0})", 100.0 * self.share, 100.0 * self.low, 100.0 * self.high)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn intervals_are_wilsons() {
        let [half, none] = [50.0, 0.0].map(|points| super::Share::new(points, 100));
        assert!((half.low - 0.4038).abs() < 1e-4 && (half.high - 0.5962).abs() < 1e-4);
        assert!(none.low < 1e-9 && (none.high - 0.0370).abs() < 1e-4);
    }
}
