//! A misreading of the statement: reserved squares are taken for walls.
//!
//! expect: WA
//!
//! Backtracking with an is-safe scan that stops at the first square that is not empty. Two queens
//! with a `*` between them are let through, so it counts too many.
//!
//! Time: O(n^n) for n rows, as walls let columns repeat. Memory: O(n²).

use std::io;

fn is_safe(board: &[Vec<u8>], row: usize, column: usize) -> bool {
    [-1, 0, 1].into_iter().all(|step: isize| {
        let mut ray = (1..=row)
            .map_while(|up| board[row - up].get(column.checked_add_signed(step * up as isize)?));
        // The bug: this should look for a queen, not for whatever comes first.
        ray.find(|&&square| square != b'.') != Some(&b'Q')
    })
}

fn count(board: &mut [Vec<u8>], row: usize) -> u32 {
    if row == board.len() {
        return 1;
    }
    let mut total = 0;
    for column in 0..board.len() {
        if board[row][column] == b'.' && is_safe(board, row, column) {
            board[row][column] = b'Q';
            total += count(board, row + 1);
            board[row][column] = b'.';
        }
    }
    total
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut board: Vec<Vec<u8>> = input.split_whitespace().map(Vec::from).collect();
    println!("{}", count(&mut board, 0));
}
