//! The user's own input, which only a front end can read.

use std::io;

use anyhow::Result;

use crate::cancel::Cancel;

/// What a front end calls its stdin: a pipe, or a person who can be asked for a text.
pub trait Stdin: Sync {
    fn is_terminal(&self) -> bool;
    /// A person is asked for it as `what`.
    fn read(&self, what: &str) -> Result<Vec<u8>>;

    /// Whether the rest of it may be a reply to what a solution prints.
    fn is_open(&self) -> bool {
        false
    }

    /// Hands it over as it comes, until it ends or `stop` is raised.
    fn relay(&self, _stop: &Cancel, take: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> Result<()> {
        Ok(take(&self.read("the input")?)?)
    }
}
