//! Simulated annealing.
//!
//! expect: TLE in large
//!
//! Keep the queens a permutation, so that only diagonals can clash, and call the number of clashing
//! pairs the energy. Swap the columns of two random rows. Keep the swap if the energy does not
//! rise, and with probability exp(−rise / temperature) if it does: while hot, the search climbs out
//! of local minima, and as it cools it settles. Unlike min-conflicts it picks its rows blindly, so
//! on a huge board nearly every swap is spent on queens that were already safe.
//!
//! Time: O(1) a swap and O(n) swaps a temperature, with no worst-case bound. Memory: O(n).

use std::io::{self, BufWriter, Write};

const HOT: f64 = 1.0;
const COLD: f64 = 0.02;
const COOLING: f64 = 0.99;
/// Swaps tried at each temperature, for each queen.
const SWEEPS: usize = 4;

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

struct Board {
    /// The column of each row's queen.
    queens: Vec<usize>,
    /// The number of queens on each diagonal.
    falling: Vec<u32>,
    rising: Vec<u32>,
    energy: i64,
}

impl Board {
    /// All the queens on the main diagonal: the first hot sweeps shuffle them.
    fn new(n: usize) -> Self {
        let mut board = Self {
            queens: (0..n).collect(),
            falling: vec![0; 2 * n],
            rising: vec![0; 2 * n],
            energy: 0,
        };
        (0..n).for_each(|row| board.put_down(row));
        board
    }

    fn counters(&mut self, row: usize) -> [&mut u32; 2] {
        let (n, column) = (self.queens.len(), self.queens[row]);
        [
            &mut self.falling[n + row - column],
            &mut self.rising[row + column],
        ]
    }

    fn put_down(&mut self, row: usize) {
        let [falling, rising] = self.counters(row);
        let clashes = *falling + *rising;
        *falling += 1;
        *rising += 1;
        self.energy += i64::from(clashes);
    }

    fn lift(&mut self, row: usize) {
        let [falling, rising] = self.counters(row);
        *falling -= 1;
        *rising -= 1;
        let clashes = *falling + *rising;
        self.energy -= i64::from(clashes);
    }

    /// Swaps the columns of two different rows.
    fn swap(&mut self, a: usize, b: usize) {
        self.lift(a);
        self.lift(b);
        self.queens.swap(a, b);
        self.put_down(a);
        self.put_down(b);
    }
}

fn happens(probability: f64, random: &mut Random) -> bool {
    const STEPS: usize = 1 << 30;
    random.below(STEPS) < (probability * STEPS as f64) as usize
}

fn solve(n: usize, random: &mut Random) -> Vec<usize> {
    let mut board = Board::new(n);
    let mut temperature = HOT;
    loop {
        for _ in 0..SWEEPS * n {
            if board.energy == 0 {
                return board.queens;
            }
            let a = random.below(n);
            let b = (a + 1 + random.below(n - 1)) % n;
            let before = board.energy;
            board.swap(a, b);
            let rise = (board.energy - before) as f64;
            if rise > 0.0 && !happens((-rise / temperature).exp(), random) {
                board.swap(a, b);
            }
        }
        // Frozen without a solution, the board is heated again.
        temperature = if temperature > COLD {
            temperature * COOLING
        } else {
            HOT
        };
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
