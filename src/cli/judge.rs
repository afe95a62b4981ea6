//! `arbiter judge`

use std::path::PathBuf;

use anyhow::Result;

use super::judging::{self, Judging, JudgingFlags};
use super::select::{self, Setup};
use super::watch::{self, Rejudge};
use super::{Context, Session, Status};
use crate::judge::Report;
use crate::workspace::Problem;

/// Judge a problem's solutions, or the named files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter judge cses-queens                   Every solution that should pass
  arbiter judge cses-queens mine.cpp          One file, from anywhere
  arbiter judge a.cpp                         No set-up: the tests beside it, in test/, or from cph
  arbiter judge a.cpp --watch                 Again on every save
  arbiter judge a.py --tests data --tolerance 1e-6 --time-limit 5s")]
pub struct Args {
    /// A problem and then any files, or files alone
    #[arg(value_name = "PROBLEM|FILE")]
    targets: Vec<PathBuf>,
    /// Judge again whenever a source, test or setting is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    flags: JudgingFlags,
    #[command(flatten)]
    setup: Setup,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        if self.watch {
            return watch::watch(context, self);
        }
        let (session, problems) = self.select(context)?;
        Ok(judging::status(&self.judge(&session, &problems)?))
    }
}

impl Rejudge for Args {
    fn select<'a>(&self, context: &'a Context) -> Result<(Session<'a>, Vec<Problem>)> {
        let session = context.session_for(self.targets.first().map(PathBuf::as_path))?;
        let mut problems = self.setup.select(&session, &self.targets)?;
        select::narrow_cases(&mut problems, &self.flags.cases)?;
        Ok((session, problems))
    }

    fn judge(&self, session: &Session<'_>, problems: &[Problem]) -> Result<Report> {
        let judging = Judging {
            session,
            flags: &self.flags,
            rerun_flags: self.setup.as_words(),
            shows_expected: true,
            needs_every_toolchain: false,
        };
        judging.run(problems)
    }
}
