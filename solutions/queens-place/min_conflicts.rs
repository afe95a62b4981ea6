//! Hill climbing by min-conflicts.
//!
//! Start with a queen in every row. While some queen is attacked, move her along her row to the
//! square with the fewest attackers, breaking ties at random. A greedy start leaves only a handful
//! of conflicts however large the board, and the number of repairs hardly grows with n. Small
//! boards are the hard ones: there the climb can get stuck, and starts afresh.
//!
//! Time: O(n) for the start and for each repair; there is no worst-case bound. Memory: O(n).

use std::io::{self, BufWriter, Write};

/// How many unused columns the greedy start tries in a row before it accepts a conflict.
const GREEDY_TRIES: usize = 128;
const REPAIRS_BEFORE_RESTART: usize = 1000;

/// Xorshift64. The seed is fixed, so every run makes the same choices.
struct Random(u64);

impl Random {
    const SEED: u64 = 0x9e37_79b9_7f4a_7c15;

    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        ((u128::from(self.0) * bound as u128) >> 64) as usize
    }
}

/// The number of queens on each line. Small counters keep more of a large board in the cache.
struct Lines {
    n: usize,
    columns: Vec<u16>,
    falling: Vec<u16>,
    rising: Vec<u16>,
}

impl Lines {
    fn new(n: usize) -> Self {
        Self {
            n,
            columns: vec![0; n],
            falling: vec![0; 2 * n],
            rising: vec![0; 2 * n],
        }
    }

    fn on_diagonals(&self, row: usize, column: usize) -> u16 {
        self.falling[self.n + column - row] + self.rising[row + column]
    }

    /// For each square of `row`, the queens on the three lines through it.
    fn attackers(&self, row: usize) -> impl Iterator<Item = u16> + '_ {
        let diagonals = self.falling[self.n - row..].iter().zip(&self.rising[row..]);
        self.columns
            .iter()
            .zip(diagonals)
            .map(|(column, (falling, rising))| column + falling + rising)
    }

    fn add(&mut self, row: usize, column: usize) {
        self.columns[column] += 1;
        self.falling[self.n + column - row] += 1;
        self.rising[row + column] += 1;
    }

    fn remove(&mut self, row: usize, column: usize) {
        self.columns[column] -= 1;
        self.falling[self.n + column - row] -= 1;
        self.rising[row + column] -= 1;
    }
}

struct Climb {
    /// The column of each row's queen.
    queens: Vec<usize>,
    lines: Lines,
    /// Rows to look at again. Of any two queens in conflict, at least one is listed.
    suspects: Vec<usize>,
}

impl Climb {
    /// Gives each row an unused column, if possible one whose diagonals are still empty.
    fn greedy_start(n: usize, random: &mut Random) -> Self {
        let mut queens: Vec<usize> = (0..n).collect();
        let mut lines = Lines::new(n);
        let mut suspects = Vec::new();
        for row in 0..n {
            let is_clear = (0..GREEDY_TRIES).any(|_| {
                queens.swap(row, row + random.below(n - row));
                lines.on_diagonals(row, queens[row]) == 0
            });
            if !is_clear {
                suspects.push(row);
            }
            lines.add(row, queens[row]);
        }
        Self {
            queens,
            lines,
            suspects,
        }
    }

    /// Moves the queen of `row`, if she is attacked, to one of her row's least attacked squares.
    fn repair(&mut self, row: usize, random: &mut Random) {
        let from = self.queens[row];
        // Left in peace, she is the only queen on each of her three lines.
        if self.lines.columns[from] + self.lines.on_diagonals(row, from) == 3 {
            return;
        }
        self.lines.remove(row, from);
        let fewest = self.lines.attackers(row).min().expect("a row has squares");
        // The first such square from a random column on, wrapping around.
        let start = random.below(self.lines.n);
        let to = (start..self.lines.n)
            .chain(0..start)
            .find(|&column| {
                self.lines.columns[column] + self.lines.on_diagonals(row, column) == fewest
            })
            .expect("some square has the fewest attackers");
        self.queens[row] = to;
        self.lines.add(row, to);
        if fewest > 0 {
            self.suspect_attackers(row, to);
        }
    }

    fn suspect_attackers(&mut self, row: usize, column: usize) {
        for (r, &c) in self.queens.iter().enumerate() {
            if r != row && (c == column || c.abs_diff(column) == r.abs_diff(row)) {
                self.suspects.push(r);
            }
        }
    }
}

fn solve(n: usize, random: &mut Random) -> Vec<usize> {
    loop {
        let mut climb = Climb::greedy_start(n, random);
        for _ in 0..REPAIRS_BEFORE_RESTART {
            if climb.suspects.is_empty() {
                return climb.queens;
            }
            let row = climb
                .suspects
                .swap_remove(random.below(climb.suspects.len()));
            climb.repair(row, random);
        }
    }
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    let mut output = BufWriter::new(io::stdout().lock());
    if matches!(n, 2 | 3) {
        // A local search cannot prove that there is nothing to find.
        return writeln!(output, "No solution exists");
    }
    for column in solve(n, &mut Random(Random::SEED)) {
        writeln!(output, "{}", column + 1)?;
    }
    output.flush()
}
