//! A valid placement, printed with the columns numbered from 0.
//!
//! expect: WA
//!
//! The explicit construction, as in construction.rs. Every queen is safe, and one is off the board.
//!
//! Time: O(n). Memory: O(n).

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    if matches!(n, 2 | 3) {
        println!("No solution exists");
        return;
    }
    let mut first: Vec<usize> = (1..n).step_by(2).collect();
    let mut second: Vec<usize> = (0..n).step_by(2).collect();
    if n % 6 == 2 {
        second.swap(0, 1);
        second[2..].rotate_left(1);
    } else if n % 6 == 3 {
        first.rotate_left(1);
        second.rotate_left(2);
    }
    let words: Vec<String> = first.iter().chain(&second).map(usize::to_string).collect();
    println!("{}", words.join(" "));
}
