//! A misread protocol: both rows are given first, then both columns.
//!
//! expect: WA
//!
//! Binary search among the unused columns, asking `? top bottom left right`. Its first questions
//! happen to mean the same either way; the rest name another rectangle, or none at all.
//!
//! Questions: O(n log n). Time: O(n²). Memory: O(n).

use std::io;

/// The first number on the next line from the judge, or `None` once it has stopped replying.
fn receive() -> Option<usize> {
    let line = io::stdin().lines().next()?.ok()?;
    line.split_whitespace().next()?.parse().ok()
}

fn find_queens(n: usize) -> Option<Vec<usize>> {
    let mut unused: Vec<usize> = (1..=n).collect();
    let mut queens = Vec::new();
    for row in 1..=n {
        let (mut low, mut high) = (0, unused.len() - 1);
        while low < high {
            let middle = (low + high) / 2;
            // The bug: this should be `? {row} 1 {row} {}`.
            println!("? {row} {row} 1 {}", unused[middle]);
            if receive()? == 1 {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        queens.push(unused.remove(low));
    }
    Some(queens)
}

fn main() {
    if let Some(queens) = receive().and_then(find_queens) {
        let words: Vec<String> = queens.iter().map(usize::to_string).collect();
        println!("! {}", words.join(" "));
    }
}
