//! `arbiter show`

use std::path::PathBuf;

use anyhow::Result;

use super::{App, ListFormat, Status, done};
use crate::ops::load;
use crate::report::{Layout, problems};

/// Show a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter show cses-queens")]
pub struct Args {
    /// The problem to show, or a lone file [default: the one whose folder this is]
    problem: Option<PathBuf>,
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Status> {
        let problem = app.run(Layout::Quiet, |cx| {
            load::problem(cx, &self.problem.unwrap_or_default().to_string_lossy())
        })?;
        done(match self.format {
            ListFormat::Human => problems::page(&problem)?,
            ListFormat::Json => problems::page_as_json(&problem)?,
        })
    }
}
