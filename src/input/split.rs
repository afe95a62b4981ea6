//! An input that holds many tests, taken apart.

use std::ops::Range;

use super::read::{self, Guesses};
use super::rules::Rules;

/// The tests of one input, as the input has them.
pub struct SubTests<'a> {
    lines: Vec<&'a [u8]>,
    /// The line, from 0, at which each test starts; and then the end of the last.
    starts: Vec<usize>,
}

impl<'a> SubTests<'a> {
    pub(super) fn find(rules: &Rules, input: &'a [u8]) -> Option<Self> {
        rules
            .tests()
            .filter(|_| rules.nodes[0].ends_line && !rules.json)?;
        let reading = read::read(rules, input, Guesses::Ignore, false).ok()?;
        let lines: Vec<_> = input.split_inclusive(|&byte| byte == b'\n').collect();
        let starts = reading
            .test_lines
            .iter()
            .map(|line| (line - 1).min(lines.len()));
        Some(Self {
            starts: starts.chain([lines.len()]).collect(),
            lines,
        })
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The line of the whole input, from 1, at which a test starts.
    pub fn line_of(&self, index: usize) -> usize {
        self.starts[index] + 1
    }

    /// An input with only these of the tests, which count from 0.
    pub fn only(&self, tests: Range<usize>) -> Vec<u8> {
        let lines = &self.lines[self.starts[tests.start]..self.starts[tests.end]];
        [format!("{}\n", tests.len()).into_bytes(), lines.concat()].concat()
    }
}
