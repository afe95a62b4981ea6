//! Binary search over the whole of every row.
//!
//! expect: WA
//!
//! It would find the queens, but it learns nothing from the rows above, and so asks about n log₂ n
//! questions: roughly n more than the budget.
//!
//! Questions and time: O(n log n). Memory: O(n).

use std::io;

/// The first number on the next line from the judge, or `None` once it has stopped replying.
fn receive() -> Option<usize> {
    let line = io::stdin().lines().next()?.ok()?;
    line.split_whitespace().next()?.parse().ok()
}

fn find_column(row: usize, n: usize) -> Option<usize> {
    let (mut low, mut high) = (1, n);
    while low < high {
        let middle = (low + high) / 2;
        println!("? {row} 1 {row} {middle}");
        if receive()? == 1 {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(low)
}

fn find_queens(n: usize) -> Option<Vec<usize>> {
    (1..=n).map(|row| find_column(row, n)).collect()
}

fn main() {
    if let Some(queens) = receive().and_then(find_queens) {
        let words: Vec<String> = queens.iter().map(usize::to_string).collect();
        println!("! {}", words.join(" "));
    }
}
