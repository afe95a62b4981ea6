//! Bitmask backtracking.
//!
//! Fill the rows from the top. Three masks hold the squares of the current row that are attacked
//! along a column, a falling diagonal and a rising one; going down a row shifts the diagonal masks
//! by one. A reserved square is simply missing from its row's mask of free squares.
//!
//! Time: O(n!) for n rows; here at most 2,057 calls. Memory: O(n).

use std::io;

/// Counts the ways to fill `rows`, each given as the mask of its free squares.
fn count(rows: &[u8], columns: u8, falling: u8, rising: u8) -> u32 {
    let Some((free, below)) = rows.split_first() else {
        return 1;
    };
    let mut safe = free & !(columns | falling | rising);
    let mut total = 0;
    while safe != 0 {
        let queen = safe & safe.wrapping_neg(); // the lowest set bit
        safe ^= queen;
        total += count(
            below,
            columns | queen,
            (falling | queen) << 1,
            (rising | queen) >> 1,
        );
    }
    total
}

fn free_squares(row: &str) -> u8 {
    row.match_indices('.').map(|(column, _)| 1 << column).sum()
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let rows: Vec<u8> = input.split_whitespace().map(free_squares).collect();
    println!("{}", count(&rows, 0, 0, 0));
}
