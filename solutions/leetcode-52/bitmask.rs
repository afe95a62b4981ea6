// Bitmask backtracking.
//
// Fill the rows from the top. One mask holds the columns still unused, and two more the squares of
// the current row attacked along a falling and a rising diagonal; going down a row shifts those two
// by one. Only safe squares are ever visited.
//
// Time: O(n!). Memory: O(n).

impl Solution {
    pub fn total_n_queens(n: i32) -> i32 {
        count((1 << n) - 1, 0, 0)
    }
}

fn count(unused: u32, falling: u32, rising: u32) -> i32 {
    if unused == 0 {
        return 1;
    }
    let mut safe = unused & !(falling | rising);
    let mut total = 0;
    while safe != 0 {
        let queen = safe & safe.wrapping_neg(); // the lowest set bit
        safe ^= queen;
        total += count(
            unused ^ queen,
            (falling | queen) << 1,
            (rising | queen) >> 1,
        );
    }
    total
}
