//! Backtracking on a 2D board, with an is-safe scan.
//!
//! expect: TLE in large
//!
//! Fill the rows from the top, and give up on a partial placement as soon as the next row has no
//! safe square. A square is safe when no queen is met walking up its column and its two diagonals.
//!
//! Time: O(n²) a node and O(n!) nodes. Memory: O(n²).

use std::io;

/// Whether no queen in the rows `above` attacks `column` of the row just below them.
fn is_safe(above: &[Vec<bool>], column: usize) -> bool {
    above.iter().rev().zip(1..).all(|(row, distance)| {
        let left = column >= distance && row[column - distance];
        let right = column + distance < row.len() && row[column + distance];
        !(left || row[column] || right)
    })
}

fn count(board: &mut [Vec<bool>], row: usize) -> u64 {
    if row == board.len() {
        return 1;
    }
    let mut total = 0;
    for column in 0..board.len() {
        if is_safe(&board[..row], column) {
            board[row][column] = true;
            total += count(board, row + 1);
            board[row][column] = false;
        }
    }
    total
}

pub fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    println!("{}", count(&mut vec![vec![false; n]; n], 0));
}
