//! Runs a solution several times on one case, each pass on an input that the jury made of the last.

use std::fs::File;

use anyhow::Result;

use super::Runner;
use super::jury::CheckerInput;

impl Runner {
    /// What the testlib interactor of the last run wrote down.
    pub fn interactors_record(&self) -> Result<File> {
        CheckerInput::interactors_record(&self.jury)
    }
}
