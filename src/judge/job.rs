//! One solution to judge, and what may be left undone of that.

use crate::workspace::{Plan, Solution};

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub number: usize,
    pub plan_number: usize,
    pub plan: &'a Plan,
    pub solution: &'a Solution,
}

/// What may be left undone.
#[derive(Clone, Copy, Default)]
pub struct Thrift {
    /// Everything after the first result that is not as expected.
    pub fail_fast: bool,
    /// The cases that can no longer change a score, or whether a solution is as expected.
    pub lazy: bool,
}
