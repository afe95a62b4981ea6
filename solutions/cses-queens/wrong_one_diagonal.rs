//! The classic slip: only one of the two diagonal directions is checked.
//!
//! expect: WA
//!
//! Backtracking that compares row + column, constant along a rising diagonal, and forgets
//! row − column. The empty board gives 2,113 where 92 is wanted.
//!
//! Time: O(n! · n) for n rows. Memory: O(n) beside the board.

use std::io;

fn count(board: &[&str], queens: &mut Vec<usize>) -> u32 {
    let row = queens.len();
    if row == board.len() {
        return 1;
    }
    let mut total = 0;
    for (column, _) in board[row].match_indices('.') {
        // The bug: `r + column == row + c`, the falling diagonal, is missing.
        let attacks = |(r, &c): (usize, &usize)| c == column || r + c == row + column;
        if !queens.iter().enumerate().any(attacks) {
            queens.push(column);
            total += count(board, queens);
            queens.pop();
        }
    }
    total
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let board: Vec<&str> = input.split_whitespace().collect();
    println!("{}", count(&board, &mut Vec::new()));
}
