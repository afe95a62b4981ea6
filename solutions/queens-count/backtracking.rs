//! Backtracking with column and diagonal arrays.
//!
//! expect: TLE in large
//!
//! row − column is constant along a falling diagonal and row + column along a rising one, so three
//! arrays of flags tell in O(1) whether a square is attacked, and no board is needed.
//!
//! Time: O(n) a node and O(n!) nodes. Memory: O(n).

use std::io;

/// Which lines of the board hold a queen.
struct Lines {
    n: usize,
    columns: Vec<bool>,
    falling: Vec<bool>,
    rising: Vec<bool>,
}

impl Lines {
    fn new(n: usize) -> Self {
        Self {
            n,
            columns: vec![false; n],
            falling: vec![false; 2 * n],
            rising: vec![false; 2 * n],
        }
    }

    fn is_attacked(&self, row: usize, column: usize) -> bool {
        self.columns[column] || self.falling[self.n + row - column] || self.rising[row + column]
    }

    fn set(&mut self, row: usize, column: usize, has_queen: bool) {
        self.columns[column] = has_queen;
        self.falling[self.n + row - column] = has_queen;
        self.rising[row + column] = has_queen;
    }
}

fn count(lines: &mut Lines, row: usize) -> u64 {
    if row == lines.n {
        return 1;
    }
    let mut total = 0;
    for column in 0..lines.n {
        if !lines.is_attacked(row, column) {
            lines.set(row, column, true);
            total += count(lines, row + 1);
            lines.set(row, column, false);
        }
    }
    total
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    println!("{}", count(&mut Lines::new(n), 0));
}
