//! Permutations by swapping, then a diagonal check.
//!
//! expect: TLE in large
//!
//! One queen a row and one a column make the placement a permutation. Generate all of them by
//! swapping each remaining column into the next row, and count those with no two queens on a
//! diagonal. Nothing is pruned: a clash in the first two rows is found again (n − 2)! times.
//!
//! Time: O(n! · n²). Memory: O(n).

use std::io;

fn diagonals_are_clear(queens: &[usize]) -> bool {
    (1..queens.len())
        .all(|row| (0..row).all(|above| queens[row].abs_diff(queens[above]) != row - above))
}

/// Counts the solutions among the orders of `queens[row..]`.
fn count(queens: &mut [usize], row: usize) -> u64 {
    if row + 1 >= queens.len() {
        return diagonals_are_clear(queens).into();
    }
    let mut total = 0;
    for other in row..queens.len() {
        queens.swap(row, other);
        total += count(queens, row + 1);
        queens.swap(row, other);
    }
    total
}

pub fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    let mut queens: Vec<usize> = (0..n).collect();
    println!("{}", count(&mut queens, 0));
}
