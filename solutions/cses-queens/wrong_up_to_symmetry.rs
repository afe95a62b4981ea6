//! The answer to another question: rotations and reflections are counted once.
//!
//! expect: WA
//!
//! Backtracking that collects the least of each placement's eight images. The empty board gives 12
//! where 92 is wanted.
//!
//! Time: O(n! · n) for n rows. Memory: O(n) for each class found.

use std::collections::BTreeSet;
use std::io;

const N: usize = 8;

/// The column of each row's queen.
type Placement = [usize; N];

fn least_image(mut queens: Placement) -> Placement {
    let mut least = queens;
    for _ in 0..4 {
        let mut turned = [0; N];
        for (row, &column) in queens.iter().enumerate() {
            turned[column] = N - 1 - row;
        }
        queens = turned;
        least = least.min(queens).min(queens.map(|column| N - 1 - column));
    }
    least
}

fn search(board: &[&str], queens: &mut Placement, row: usize, found: &mut BTreeSet<Placement>) {
    if row == N {
        // The bug: the placement itself belongs in the set.
        found.insert(least_image(*queens));
        return;
    }
    for (column, _) in board[row].match_indices('.') {
        if (0..row).all(|above| ![0, row - above].contains(&queens[above].abs_diff(column))) {
            queens[row] = column;
            search(board, queens, row + 1, found);
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let board: Vec<&str> = input.split_whitespace().collect();
    let mut found = BTreeSet::new();
    search(&board, &mut [0; N], 0, &mut found);
    println!("{}", found.len());
}
