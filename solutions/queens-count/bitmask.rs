//! Bitmask backtracking.
//!
//! expect: TLE in large
//!
//! One mask holds the columns still unused, and two more the squares of the current row attacked
//! along a falling and a rising diagonal; going down a row shifts those two by one. All the safe
//! squares of a row come from one expression, and the masks are passed by value, so nothing is
//! undone.
//!
//! Time: O(1) a node and O(n!) nodes. Memory: O(n).

use std::io;

fn count(unused: u32, falling: u32, rising: u32) -> u64 {
    if unused == 0 {
        return 1;
    }
    let mut safe = unused & !(falling | rising);
    let mut total = 0;
    while safe != 0 {
        let queen = safe & safe.wrapping_neg(); // the lowest set bit
        safe ^= queen;
        total += count(
            unused ^ queen,
            (falling | queen) << 1,
            (rising | queen) >> 1,
        );
    }
    total
}

pub fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    println!("{}", count((1 << n) - 1, 0, 0));
}
