//! Dynamic programming over column and diagonal states.
//!
//! expect: TLE|MLE in large
//!
//! The rows below care only about which of their squares are attacked, not about who attacks them.
//! So go down a row at a time, keeping for each state the number of partial placements that reach
//! it. The bound is exponential rather than factorial, but at these sizes few placements share a
//! state, and the table outgrows the memory long before it pays.
//!
//! Time: O(n) for each of at most 8ⁿ states. Memory: the states of two rows.

use std::collections::HashMap;
use std::io;

/// The squares of the current row that are attacked along each kind of line.
#[derive(Default, PartialEq, Eq, Hash)]
struct State {
    columns: u32,
    falling: u32,
    rising: u32,
}

fn count(n: usize) -> u64 {
    let board = (1 << n) - 1;
    let mut ways = HashMap::from([(State::default(), 1)]);
    for _ in 0..n {
        let mut below = HashMap::new();
        for (state, placements) in ways {
            let mut safe = board & !(state.columns | state.falling | state.rising);
            while safe != 0 {
                let queen = safe & safe.wrapping_neg(); // the lowest set bit
                safe ^= queen;
                let next = State {
                    columns: state.columns | queen,
                    // Forgetting the diagonals that leave the board is what lets states merge.
                    falling: ((state.falling | queen) << 1) & board,
                    rising: (state.rising | queen) >> 1,
                };
                *below.entry(next).or_insert(0) += placements;
            }
        }
        ways = below;
    }
    ways.values().sum()
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    println!("{}", count(n));
}
