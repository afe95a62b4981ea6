// Permutations by swapping, then a diagonal check.
//
// One queen a row and one a column make the placement a permutation. Generate all of them by
// swapping each remaining column into the next row, and count those with no two queens on a
// diagonal.
//
// Time: O(n! · n²). Memory: O(n).

impl Solution {
    pub fn total_n_queens(n: i32) -> i32 {
        if n < 1 {
            return 0;
        }
        let mut queens: Vec<usize> = (0..n as usize).collect();
        count(&mut queens, 0)
    }
}

/// Counts the solutions among the orders of `queens[row..]`.
fn count(queens: &mut [usize], row: usize) -> i32 {
    if row == queens.len() {
        return diagonals_are_clear(queens).into();
    }
    let mut total = 0;
    for other in row..queens.len() {
        queens.swap(row, other);
        total += count(queens, row + 1);
        queens.swap(row, other);
    }
    total
}

fn diagonals_are_clear(queens: &[usize]) -> bool {
    (1..queens.len())
        .all(|row| (0..row).all(|above| queens[row].abs_diff(queens[above]) != row - above))
}
