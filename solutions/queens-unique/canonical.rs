//! Canonical forms, searched for directly.
//!
//! Of a solution's eight images under rotation and reflection, count only the lexicographically
//! least. Nothing needs remembering, and most other images need not be generated: each edge of the
//! board holds one queen, and some symmetry brings her to the top row, measured from either end of
//! her edge. So if the least image starts in column k, no edge queen is nearer than k to a corner.
//! Bitmask backtracking with those squares struck out visits about a quarter of the tree.
//!
//! Time: O(1) a node, O(n) a solution and O(n!) nodes. Memory: O(n).

use std::io;

const MAX_N: usize = 32;

/// Whether no rotation or reflection of `queens` is lexicographically smaller.
fn is_canonical(queens: &[usize]) -> bool {
    let last = queens.len() - 1;
    let mut transposed = [0; MAX_N];
    for (row, &column) in queens.iter().enumerate() {
        transposed[column] = row;
    }
    // The eight symmetries are the choices of transposing, mirroring and turning upside down.
    [queens, &transposed[..=last]].iter().all(|image| {
        let original = || queens.iter().copied();
        let plain = || image.iter().copied();
        let mirrored = || plain().map(|column| last - column);
        original().le(plain())
            && original().le(plain().rev())
            && original().le(mirrored())
            && original().le(mirrored().rev())
    })
}

struct Search {
    n: usize,
    /// The squares of each row where a canonical solution may have a queen.
    allowed: [u32; MAX_N],
    /// For each row, the columns that can no longer be filled from it on.
    overdue: [u32; MAX_N],
    queens: [usize; MAX_N],
}

impl Search {
    fn with_first_queen(n: usize, k: usize) -> Self {
        let sides = 1 | (1 << (n - 1));
        let mut search = Self {
            n,
            allowed: [u32::MAX; MAX_N],
            overdue: [0; MAX_N],
            queens: [0; MAX_N],
        };
        search.allowed[..k].fill(!sides);
        search.overdue[n - k..].fill(sides);
        search.allowed[n - 1] = (k..n - k).map(|column| 1 << column).sum();
        search.allowed[0] = 1 << k;
        search
    }

    fn count(&mut self, row: usize, unused: u32, falling: u32, rising: u32) -> u64 {
        if unused == 0 {
            return is_canonical(&self.queens[..self.n]).into();
        }
        if unused & self.overdue[row] != 0 {
            return 0;
        }
        let mut safe = self.allowed[row] & unused & !(falling | rising);
        let mut total = 0;
        while safe != 0 {
            let queen = safe & safe.wrapping_neg(); // the lowest set bit
            safe ^= queen;
            self.queens[row] = queen.trailing_zeros() as usize;
            total += self.count(
                row + 1,
                unused ^ queen,
                (falling | queen) << 1,
                (rising | queen) >> 1,
            );
        }
        total
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    assert!((1..MAX_N).contains(&n), "a row must fit in a mask");
    let starting_at = |k| Search::with_first_queen(n, k).count(0, (1 << n) - 1, 0, 0);
    println!("{}", (0..n.div_ceil(2)).map(starting_at).sum::<u64>());
}
