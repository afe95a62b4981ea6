//! Backtracking drops a placement at its first clash, which is worth a few more rows.
//!
//! expect: TLE; score 30

#[path = "../queens-count/board_scan.rs"]
mod method;

use method::main;
