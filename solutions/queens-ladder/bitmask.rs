//! Bitmasks walk the same tree, at a constant cost for each node.
//!
//! expect: TLE; score 60

#[path = "../queens-count/bitmask.rs"]
mod method;

use method::main;
