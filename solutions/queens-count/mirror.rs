//! Bitmask backtracking with mirror symmetry.
//!
//! expect: TLE in large
//!
//! Mirroring pairs the solutions whose first queen is left of the middle with those whose first
//! queen is right of it, so one side is searched and counted twice. An odd board also has a middle
//! column, which is its own mirror image and is counted once.
//!
//! Time: O(1) a node and O(n!) nodes, about half as many as in bitmask.rs. Memory: O(n).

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

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    let starting_at = |column: usize| {
        let queen = 1 << column;
        count(((1 << n) - 1) ^ queen, queen << 1, queen >> 1)
    };
    let one_side: u64 = (0..n / 2).map(starting_at).sum();
    let middle = if n % 2 == 1 { starting_at(n / 2) } else { 0 };
    println!("{}", 2 * one_side + middle);
}
