//! Changes to the user's files that can be undone, and that never overwrite what someone else has
//! written since the files were read.

use std::fs;
use std::io::ErrorKind;

use anyhow::{Context, Result};

use super::write_atomically;
use crate::path::UserPath;

/// What a file held when it was read.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub path: UserPath,
    /// `None` if it did not exist.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} has changed meanwhile, and is left as it is")]
pub struct Conflict(UserPath);

impl Snapshot {
    pub fn take(path: &UserPath) -> Result<Self> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.with_context(|| format!("cannot read {path}"))?),
        };
        let path = path.clone();
        Ok(Self { path, bytes })
    }

    pub fn absent(path: UserPath) -> Self {
        Self { path, bytes: None }
    }

    /// Makes the file so. Writing goes through a link, as an editor's would.
    fn restore(&self) -> Result<()> {
        let path = &self.path;
        match (&self.bytes, path.real()) {
            (Some(bytes), Ok(real)) => write_atomically(&real, bytes, true),
            (Some(bytes), Err(_)) => write_atomically(path, bytes, false),
            (None, _) => fs::remove_file(path).with_context(|| format!("cannot remove {path}")),
        }
    }
}

/// Files as they are, each with what it is to become, in the order of writing.
#[derive(Default)]
pub struct Change(Vec<(Snapshot, Snapshot)>);

impl Change {
    /// With `None`, the file is removed.
    pub fn with(mut self, before: &Snapshot, bytes: Option<Vec<u8>>) -> Self {
        if before.bytes != bytes {
            let path = before.path.clone();
            self.0.push((before.clone(), Snapshot { path, bytes }));
        }
        self
    }

    /// The change that takes a file from what it holds now back to `earlier`.
    pub fn back_to(earlier: Snapshot) -> Result<Self> {
        Ok(Self::default().with(&Snapshot::take(&earlier.path)?, earlier.bytes))
    }

    /// Makes all of it or none, and returns the change that undoes it.
    pub fn apply(self) -> Result<Self> {
        for (before, _) in &self.0 {
            if Snapshot::take(&before.path)? != *before {
                return Err(Conflict(before.path.clone()).into());
            }
        }
        let mut undo = Vec::<(Snapshot, Snapshot)>::new();
        for (before, after) in self.0 {
            if let Err(error) = after.restore() {
                undo.iter().for_each(|(_, before)| _ = before.restore());
                return Err(error);
            }
            undo.insert(0, (after, before));
        }
        Ok(Self(undo))
    }
}
