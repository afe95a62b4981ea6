//! The test that fails, in a case that holds many. It is part of the JSON: add, and never rename.

use serde::{Deserialize, Serialize};

use crate::results::Evidence;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SubTest {
    /// From 1 to `count`.
    pub number: usize,
    pub count: usize,
    /// The line of the case's input at which it starts.
    pub line: usize,
    /// If not, it fails only after the tests before it, and the rest of this is empty.
    pub fails_alone: bool,
    /// Of the run on this test alone.
    pub message: String,
    pub evidence: Option<Box<Evidence>>,
    /// The command that keeps it as a case.
    pub save: Option<String>,
}

impl SubTest {
    /// One line, safe to print.
    pub fn headline(&self) -> String {
        let Self {
            number,
            count,
            line,
            message,
            ..
        } = self;
        let which = format!("sub-test {number} of {count}, at line {line} of the input,");
        match self.fails_alone {
            true => format!("{which} fails alone: {message}"),
            false => format!(
                "{which} is the first to fail, but passes alone: look for what an earlier test leaves behind, such as an array not cleared or input not read"
            ),
        }
    }
}
