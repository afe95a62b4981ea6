//! End-to-end tests: the real binary and real compilers, used as a person would use them.

mod support;

mod ci;
mod judging;
mod practice;
