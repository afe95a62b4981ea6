//! `arbiter init`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::Status;
use crate::report::style::{FAINT, STRONG};
use crate::workspace::{Settings, write_atomically};
use crate::{report, text};

const SETTINGS: &str = include_str!("../workspace/templates/arbiter.toml");
const WORKFLOW: &str = include_str!("../workspace/templates/verify.yml");
const WORKFLOW_FILE: &str = ".github/workflows/verify.yml";

/// Make a workspace, leaving whatever is already there
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter init                  In this folder
  arbiter init practice         In a new one
  arbiter init --github         With a workflow that verifies every push")]
pub struct Args {
    /// Where to make it
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Add a GitHub Actions workflow that runs `arbiter verify`
    #[arg(long)]
    github: bool,
}

impl Args {
    pub fn run(&self) -> Result<Status> {
        let root = std::path::absolute(&self.folder)?;
        let mut lines = Vec::new();
        for name in ["problems", "solutions", "testdata"] {
            let folder = root.join(name);
            let existed = folder.is_dir();
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot make {}", text::shown(&folder)))?;
            lines.push(line(&folder, existed) + "/");
        }
        let workflow = self.github.then_some((WORKFLOW_FILE, WORKFLOW));
        for (name, content) in [(Settings::FILE, SETTINGS)].into_iter().chain(workflow) {
            let file = root.join(name);
            let existed = file.symlink_metadata().is_ok();
            if !existed {
                write_atomically(&file, content.as_bytes(), false)?;
            }
            lines.push(line(&file, existed));
        }

        let next = [
            ("new ID", "Start a problem"),
            ("import SOURCE", "Bring in tests or a package"),
            ("listen", "Receive problems from Competitive Companion"),
            ("init --github", "Verify every push with GitHub Actions"),
        ];
        let has_workflow = root.join(WORKFLOW_FILE).exists();
        lines.push(format!("\n{STRONG}Next, in the workspace:{STRONG:#}"));
        for (command, purpose) in &next[..next.len() - usize::from(has_workflow)] {
            lines.push(format!("  arbiter {command:15} {FAINT}{purpose}{FAINT:#}"));
        }
        report::print(lines.join("\n") + "\n")?;
        Ok(Status::Success)
    }
}

fn line(path: &Path, existed: bool) -> String {
    let verb = if existed { "kept" } else { "made" };
    format!(
        "{FAINT}{verb}{FAINT:#} {}",
        text::visible(text::shown(path))
    )
}
