//! `judge`, `list` and `show` on ordinary problems.

use crate::support::*;

#[test]
fn the_shipped_problem_passes() {
    Outcome::of(arbiter_in(repository()).args(["judge", "cses-queens"]))
        .exits(0)
        .says("✓ bitmask.rs")
        .says("24/24");
}
