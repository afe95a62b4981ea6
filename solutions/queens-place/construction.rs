//! The explicit construction: no search at all.
//!
//! List the even columns, then the odd ones. Within each run the queens are a knight's move apart
//! and cannot attack each other, and the two runs share a diagonal only when n mod 6 is 2 or 3. For
//! those sizes, moving a few columns repairs it.
//!
//! Time: O(n). Memory: O(n).

use std::io::{self, BufWriter, Write};

/// The 1-based column of each row's queen.
fn construct(n: usize) -> Option<Vec<usize>> {
    if matches!(n, 2 | 3) {
        return None;
    }
    let mut evens: Vec<usize> = (2..=n).step_by(2).collect();
    let mut odds: Vec<usize> = (1..=n).step_by(2).collect();
    match n % 6 {
        2 => {
            odds.swap(0, 1);
            odds[2..].rotate_left(1); // 3, 1, 7, 9, …, 5
        }
        3 => {
            evens.rotate_left(1); // 4, 6, …, 2
            odds.rotate_left(2); // 5, 7, …, 1, 3
        }
        _ => {}
    }
    evens.extend(odds);
    Some(evens)
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    let mut output = BufWriter::new(io::stdout().lock());
    match construct(n) {
        Some(columns) => {
            for (row, column) in (1..).zip(columns) {
                write!(output, "{column}{}", if row < n { ' ' } else { '\n' })?;
            }
        }
        None => writeln!(output, "No solution exists")?,
    }
    output.flush()
}
