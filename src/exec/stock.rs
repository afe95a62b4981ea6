//! Makes and closes the descriptors of runs while a program is running, when the judge would only
//! wait. Between runs, that work would slow a tiny case by some 4%. None is used twice.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use super::capture::Inlet;
use super::memory_file;

#[derive(Default)]
pub(super) struct Stock {
    inlets: Vec<Inlet>,
    file: Option<File>,
    spent: Vec<OwnedFd>,
}

impl Stock {
    pub fn inlet(&mut self) -> io::Result<Inlet> {
        self.inlets.pop().map_or_else(Inlet::new, Ok)
    }

    pub fn file(&mut self) -> io::Result<File> {
        self.file.take().map_or_else(memory_file, Ok)
    }

    pub fn retire(&mut self, fds: impl IntoIterator<Item = OwnedFd>) {
        self.spent.extend(fds);
    }

    /// A failure here will come again, and be reported, when the descriptor is needed.
    pub fn renew(&mut self) {
        const INLETS_A_RUN: usize = 2;
        self.spent.clear();
        let lacking = self.inlets.len()..INLETS_A_RUN;
        self.inlets.extend(lacking.flat_map(|_| Inlet::new()));
        self.file = self.file().ok();
    }
}
