//! Writes a draft where there is no workspace: as a folder with its settings, tests and solution.

use std::fs;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Draft;

use crate::path::UserPath;
use crate::workspace::{Cleaning, write_atomically};

impl Draft {
    /// Makes `folder`, which must not exist, whole or not at all.
    pub fn install_alone(&self, folder: &UserPath) -> Result<()> {
        let unwritable = || format!("cannot write {folder}");
        let stage =
            TempDir::with_prefix_in(".import-", folder.folder()).with_context(unwritable)?;
        let staged = folder.join(stage.path()).join("new");
        let manifest = toml::to_string(&self.manifest)?;
        write_atomically(&staged.join("problem.toml"), manifest.as_bytes(), false)?;
        for (place, files) in [("", &self.helpers), ("test", &self.tests)] {
            for (name, data) in files {
                let path = staged.join(place).join(name);
                write_atomically(&path, &data.read(Cleaning::None)?, false)?;
            }
        }
        fs::rename(&staged, folder).with_context(unwritable)
    }
}
