//! Constraint propagation: forward checking, most constrained row first.
//!
//! Every unfilled row keeps its domain, the squares where its queen could still stand. Placing a
//! queen strikes the squares she attacks from all the other domains. The search always continues
//! in the row with the smallest domain, so a forced move is made at once, and a row with nothing
//! left ends the branch wherever on the board it lies.
//!
//! Time: O(n) a node and O(n!) nodes at worst, far fewer on a crowded board. Memory: O(n²).

use std::io;

#[derive(Clone, Copy)]
struct Row {
    index: usize,
    domain: u8,
}

impl Row {
    /// This row without the squares attacked by `queen`, a single bit, standing in `queen_row`.
    fn without_attacks(self, queen_row: usize, queen: u8) -> Self {
        let distance = self.index.abs_diff(queen_row);
        let attacked = queen | (queen << distance) | (queen >> distance);
        Self {
            domain: self.domain & !attacked,
            ..self
        }
    }
}

fn count(unfilled: &[Row]) -> u32 {
    let Some(tightest) = unfilled.iter().min_by_key(|row| row.domain.count_ones()) else {
        return 1;
    };
    let mut total = 0;
    let mut choices = tightest.domain;
    while choices != 0 {
        let queen = choices & choices.wrapping_neg(); // the lowest set bit
        choices ^= queen;
        let others: Vec<Row> = unfilled
            .iter()
            .filter(|row| row.index != tightest.index)
            .map(|row| row.without_attacks(tightest.index, queen))
            .collect();
        total += count(&others);
    }
    total
}

fn free_squares(row: &str) -> u8 {
    row.match_indices('.').map(|(column, _)| 1 << column).sum()
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let domains = input.split_whitespace().map(free_squares);
    let rows: Vec<Row> = domains
        .enumerate()
        .map(|(index, domain)| Row { index, domain })
        .collect();
    println!("{}", count(&rows));
}
