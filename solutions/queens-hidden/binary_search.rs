//! Binary search among the squares that are still safe.
//!
//! Take the rows from the top. The queens found so far rule out every square they attack, and one
//! question halves the candidates that remain. With k rows to go there are at most k candidates, so
//! the columns alone meet the budget; the diagonals leave questions to spare.
//!
//! Questions: O(n log n). Time: O(n³). Memory: O(n).

use std::io;

/// The first number on the next line from the judge, or `None` once it has stopped replying.
fn receive() -> Option<usize> {
    let line = io::stdin().lines().next()?.ok()?;
    line.split_whitespace().next()?.parse().ok()
}

/// Whether the queen of `row` stands in `column` or to the left of it.
fn is_at_most(row: usize, column: usize) -> Option<bool> {
    // Rust flushes stdout at each line break, even into a pipe.
    println!("? {row} 1 {row} {column}");
    Some(receive()? == 1)
}

fn find_queens(n: usize) -> Option<Vec<usize>> {
    let mut queens: Vec<usize> = Vec::new();
    for row in 1..=n {
        let is_safe = |&column: &usize| {
            (1..)
                .zip(&queens)
                .all(|(r, &c)| c != column && c.abs_diff(column) != row - r)
        };
        let safe: Vec<usize> = (1..=n).filter(is_safe).collect();
        let mut candidates = &safe[..];
        while candidates.len() > 1 {
            let (left, right) = candidates.split_at(candidates.len() / 2);
            candidates = if is_at_most(row, *left.last()?)? {
                left
            } else {
                right
            };
        }
        queens.push(*candidates.first()?);
    }
    Some(queens)
}

fn main() {
    if let Some(queens) = receive().and_then(find_queens) {
        let words: Vec<String> = queens.iter().map(usize::to_string).collect();
        println!("! {}", words.join(" "));
    }
}
