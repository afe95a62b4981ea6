//! Canonical forms, collected in a set.
//!
//! expect: TLE in large
//!
//! The board has eight symmetries: four rotations, each with or without a mirror. Name a solution
//! by the lexicographically least of its eight images, and two solutions get the same name exactly
//! when they are symmetric. Find every solution by plain backtracking and count the names.
//!
//! Time: O(n²) a node and O(n!) nodes. Memory: O(n) for each name.

use std::collections::HashSet;
use std::io;

/// The column of each row's queen.
type Placement = Vec<usize>;

fn quarter_turn(queens: &[usize]) -> Placement {
    let mut turned = vec![0; queens.len()];
    for (row, &column) in queens.iter().enumerate() {
        turned[column] = queens.len() - 1 - row;
    }
    turned
}

fn canonical_form(queens: &[usize]) -> Placement {
    let mut image = queens.to_vec();
    let mut least = image.clone();
    for _ in 0..4 {
        image = quarter_turn(&image);
        let upside_down = image.iter().rev().copied().collect();
        least = least.min(image.clone()).min(upside_down);
    }
    least
}

fn search(n: usize, queens: &mut Placement, seen: &mut HashSet<Placement>) {
    let row = queens.len();
    if row == n {
        seen.insert(canonical_form(queens));
        return;
    }
    for column in 0..n {
        let attacks = |(r, &c): (usize, &usize)| c == column || c.abs_diff(column) == row - r;
        if !queens.iter().enumerate().any(attacks) {
            queens.push(column);
            search(n, queens, seen);
            queens.pop();
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    let mut seen = HashSet::new();
    search(n, &mut Vec::new(), &mut seen);
    println!("{}", seen.len());
}
