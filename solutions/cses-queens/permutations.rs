//! Permutations by swapping, then a check.
//!
//! One queen a row and one a column make the placement a permutation. Generate all of them by
//! swapping each remaining column into the next row, and keep those that avoid the reserved squares
//! and put no two queens on a diagonal.
//!
//! Time: O(n! · n²) for n rows; here 40,320 permutations. Memory: O(n) beside the board.

use std::io;

fn is_solution(board: &[&[u8]], queens: &[usize]) -> bool {
    queens.iter().enumerate().all(|(row, &column)| {
        board[row][column] == b'.'
            && (0..row).all(|above| queens[above].abs_diff(column) != row - above)
    })
}

/// Counts the solutions among the orders of `queens[row..]`.
fn count(board: &[&[u8]], queens: &mut [usize], row: usize) -> u32 {
    if row == queens.len() {
        return is_solution(board, queens).into();
    }
    let mut total = 0;
    for other in row..queens.len() {
        queens.swap(row, other);
        total += count(board, queens, row + 1);
        queens.swap(row, other);
    }
    total
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let board: Vec<&[u8]> = input.split_whitespace().map(str::as_bytes).collect();
    let mut queens: Vec<usize> = (0..board.len()).collect();
    println!("{}", count(&board, &mut queens, 0));
}
