//! Checking each of the n! permutations is enough for the smallest boards alone.
//!
//! expect: TLE; score 10

#[path = "../queens-count/permutations.rs"]
mod method;

use method::main;
