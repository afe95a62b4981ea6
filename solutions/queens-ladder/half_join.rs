//! The half join counts solutions in bulk, and no other method here reaches the last group.

#[path = "../queens-count/half_join.rs"]
mod method;

use method::main;
