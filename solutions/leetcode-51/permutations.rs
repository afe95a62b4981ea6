// Permutations by swapping, then a diagonal check.
//
// One queen a row and one a column make the placement a permutation. Generate all of them by
// swapping each remaining column into the next row, and keep those with no two queens on a
// diagonal.
//
// Time: O(n! · n²). Memory: O(n) beside the answer.

impl Solution {
    pub fn solve_n_queens(n: i32) -> Vec<Vec<String>> {
        let mut boards = Vec::new();
        if n >= 1 {
            let mut queens: Vec<usize> = (0..n as usize).collect();
            permute(&mut queens, 0, &mut boards);
        }
        boards
    }
}

/// Adds to `boards` the solutions among the orders of `queens[row..]`.
fn permute(queens: &mut [usize], row: usize, boards: &mut Vec<Vec<String>>) {
    if row == queens.len() && diagonals_are_clear(queens) {
        boards.push(draw(queens));
    }
    for other in row..queens.len() {
        queens.swap(row, other);
        permute(queens, row + 1, boards);
        queens.swap(row, other);
    }
}

fn diagonals_are_clear(queens: &[usize]) -> bool {
    (1..queens.len())
        .all(|row| (0..row).all(|above| queens[row].abs_diff(queens[above]) != row - above))
}

fn draw(queens: &[usize]) -> Vec<String> {
    let row = |&column: &usize| ".".repeat(column) + "Q" + &".".repeat(queens.len() - 1 - column);
    queens.iter().map(row).collect()
}
