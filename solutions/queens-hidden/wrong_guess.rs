//! A guess, with no questions asked.
//!
//! expect: WA
//!
//! The even columns, then the odd ones, are a valid placement for most sizes. They even pass the
//! sample, but the task is to find the placement that was hidden.
//!
//! Time: O(n). Memory: O(n).

use std::io;

fn main() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let size = line
        .split_whitespace()
        .next()
        .and_then(|word| word.parse().ok());
    let n: usize = size.expect("the first line starts with the board size");
    let columns = (2..=n).step_by(2).chain((1..=n).step_by(2));
    let words: Vec<String> = columns.map(|column| column.to_string()).collect();
    println!("! {}", words.join(" "));
    Ok(())
}
