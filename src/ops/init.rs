//! Makes a workspace, leaving whatever is already there.

use std::fs;

use anyhow::{Context, Result};

use crate::path::UserPath;
use crate::workspace::{Settings, write_atomically};

const SETTINGS: &str = include_str!("../workspace/templates/arbiter.toml");
const WORKFLOW: &str = include_str!("../workspace/templates/verify.yml");
const WORKFLOW_FILE: &str = ".github/workflows/verify.yml";

pub struct Initialised {
    /// Each folder and file, and whether it was there already.
    pub parts: Vec<(UserPath, bool)>,
    pub has_workflow: bool,
}

pub fn init(root: &UserPath, with_workflow: bool) -> Result<Initialised> {
    let mut parts = Vec::new();
    for folder in ["problems", "solutions", "testdata"].map(|name| root.join(name)) {
        let existed = folder.is_dir();
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {folder}"))?;
        parts.push((folder, existed));
    }
    let workflow = with_workflow.then_some((WORKFLOW_FILE, WORKFLOW));
    for (name, content) in [(Settings::FILE, SETTINGS)].into_iter().chain(workflow) {
        let file = root.join(name);
        let existed = file.symlink_metadata().is_ok();
        if !existed {
            write_atomically(&file, content.as_bytes(), false)?;
        }
        parts.push((file, existed));
    }
    let has_workflow = root.join(WORKFLOW_FILE).exists();
    Ok(Initialised {
        parts,
        has_workflow,
    })
}
