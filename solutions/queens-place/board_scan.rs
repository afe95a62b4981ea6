//! Backtracking on a 2D board with an is-safe scan, stopping at the first solution.
//!
//! expect: TLE in large
//!
//! Fill the rows from the top, trying the columns from the left. A square is safe when no queen is
//! met walking up its column and its two diagonals. The search also proves when there is no
//! solution, but a bad choice near the top is undone only after everything below it has been tried.
//!
//! Time: O(n²) a node and O(n!) nodes. Memory: O(n²).

use std::io;

/// Only the part explored so far is stored, each row up to its queen: a whole board of the largest
/// size would take a terabyte.
type Board = Vec<Vec<bool>>;

/// Whether no queen on the board attacks `column` of the next row.
fn is_safe(board: &Board, column: usize) -> bool {
    board.iter().rev().zip(1..).all(|(row, distance)| {
        let has_queen = |column: usize| row.get(column) == Some(&true);
        let left = column.checked_sub(distance).is_some_and(has_queen);
        !(left || has_queen(column) || has_queen(column + distance))
    })
}

/// Completes the board, or leaves it as it was and returns false.
fn complete(board: &mut Board, n: usize) -> bool {
    if board.len() == n {
        return true;
    }
    for column in 0..n {
        if is_safe(board, column) {
            board.push((0..=column).map(|square| square == column).collect());
            if complete(board, n) {
                return true;
            }
            board.pop();
        }
    }
    false
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    let mut board = Board::new();
    if complete(&mut board, n) {
        for row in board {
            println!("{}", row.len());
        }
    } else {
        println!("No solution exists");
    }
}
