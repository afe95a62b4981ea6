//! `arbiter judge`

use std::path::PathBuf;

use anyhow::Result;

use super::judging::{self, Judging, JudgingFlags};
use super::select::{self, Setup};
use super::{Context, Status};

/// Judge a problem's solutions, or the named files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter judge cses-queens                   Every solution that should pass
  arbiter judge cses-queens mine.cpp          One file, from anywhere
  arbiter judge a.cpp                         No set-up: the tests beside it, in test/, or from cph
  arbiter judge a.py --tests data --tolerance 1e-6 --time-limit 5s")]
pub struct Args {
    /// A problem and then any files, or files alone
    #[arg(value_name = "PROBLEM|FILE")]
    targets: Vec<PathBuf>,
    #[command(flatten)]
    flags: JudgingFlags,
    #[command(flatten)]
    setup: Setup,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session_for(self.targets.first().map(PathBuf::as_path))?;
        let mut problems = self.setup.select(&session.workspace, &self.targets)?;
        select::narrow_cases(&mut problems, &self.flags.cases)?;
        let judging = Judging {
            session: &session,
            flags: &self.flags,
            rerun_flags: self.setup.as_words(),
            shows_expected: true,
            needs_every_toolchain: false,
        };
        Ok(judging::status(&judging.run(&problems)?))
    }
}
