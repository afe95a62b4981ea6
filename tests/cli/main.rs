//! End-to-end tests: the real binary and real compilers, used as a person would use them.

mod submitting;
mod support;

mod adding;
mod bad_input;
mod benching;
mod building;
mod bundling;
mod checkers;
mod ci;
mod conduct;
mod containment;
mod events;
mod everyday;
mod explaining;
mod faults;
mod import;
mod judging;
mod kattis;
mod leetcode;
mod listen;
mod live;
mod lone;
mod manual;
mod omissions;
mod overrides;
mod practice;
mod released;
mod running;
mod snapshots;
mod starting;
mod stressing;
mod waiting;
mod warm;
mod watching;
