// Bitmask backtracking.
//
// Fill the rows from the top. Three masks hold the squares of the current row that are attacked
// along a column, a falling diagonal and a rising one; going down a row shifts the diagonal masks
// by one. The columns chosen so far ride along on a stack, and are drawn when the board is full.
//
// Time: O(n!), and O(n²) for each board drawn. Memory: O(n) beside the answer.

impl Solution {
    pub fn solve_n_queens(n: i32) -> Vec<Vec<String>> {
        let mut search = Search {
            n: n as usize,
            queens: Vec::new(),
            boards: Vec::new(),
        };
        search.extend(0, 0, 0);
        search.boards
    }
}

struct Search {
    n: usize,
    /// The column of the queen in each filled row.
    queens: Vec<usize>,
    boards: Vec<Vec<String>>,
}

impl Search {
    fn extend(&mut self, columns: u32, falling: u32, rising: u32) {
        if self.queens.len() == self.n {
            self.boards.push(self.draw());
            return;
        }
        let mut safe = ((1 << self.n) - 1) & !(columns | falling | rising);
        while safe != 0 {
            let queen = safe & safe.wrapping_neg(); // the lowest set bit
            safe ^= queen;
            self.queens.push(queen.trailing_zeros() as usize);
            self.extend(
                columns | queen,
                (falling | queen) << 1,
                (rising | queen) >> 1,
            );
            self.queens.pop();
        }
    }

    fn draw(&self) -> Vec<String> {
        let row = |&column: &usize| ".".repeat(column) + "Q" + &".".repeat(self.n - 1 - column);
        self.queens.iter().map(row).collect()
    }
}
