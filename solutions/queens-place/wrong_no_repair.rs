//! Half of the explicit construction: the even columns, then the odd ones, whatever the size.
//!
//! expect: WA
//!
//! When n mod 6 is 2 or 3 the two runs share a diagonal, which construction.rs repairs.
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
    let columns = (2..=n).step_by(2).chain((1..=n).step_by(2));
    let words: Vec<String> = columns.map(|column| column.to_string()).collect();
    println!("{}", words.join(" "));
}
