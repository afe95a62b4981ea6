//! `arbiter add`

use std::path::PathBuf;

use anyhow::Result;

use super::flags::OverrideFlags;
use super::{App, Status};
use crate::ops::add::{Added, NewCases, Request};
use crate::report::{self, Layout};

/// Add a test case
#[derive(clap::Args)]
#[command(after_help = "\
Without --answer, the reference solution writes the answer, and the other solutions that should
pass are run as a cross-check. If one disagrees, nothing is written.

Examples:
  arbiter add cses-queens corner --input board.txt
  arbiter add cses-queens --input board.txt --answer count.txt
  arbiter add leetcode-52                   Paste the input, or a whole LeetCode example
  arbiter add cses-queens --fill            Answer every input that lacks an answer
  arbiter add cses-queens --generate 10     From the problem's input description")]
pub struct Args {
    /// The problem to add to
    problem: PathBuf,
    /// The case's name, such as `edge` or `large/2`; with --generate, the group [default: a number]
    name: Option<String>,
    /// The input, or - for stdin [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The answer, or - for stdin [default: what the reference solution prints]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Answer every input that lacks an answer
    #[arg(long, conflicts_with_all = ["name", "input", "answer", "generate"])]
    fill: bool,
    /// Generate this many edge, random and largest cases
    #[arg(long, value_name = "N", conflicts_with_all = ["input", "answer"], value_parser = clap::value_parser!(u16).range(1..=1000))]
    generate: Option<u16>,
    /// Replace a case of the same name, and keep an answer that other solutions disagree with
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    overrides: OverrideFlags,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Status> {
        let request = Request {
            selection: self.overrides.selection(app, vec![self.problem]),
            cases: match self.generate {
                Some(count) => NewCases::Generated(count.into()),
                None if self.fill => NewCases::Unanswered,
                None => NewCases::Given {
                    input: self.input,
                    answer: self.answer,
                    stdin: app,
                },
            },
            name: self.name,
            force: self.force,
        };
        match app.run_for(&request.selection, Layout::Changes, |cx| request.run(cx))? {
            Added::Cases(0) => report::print("Every input has an answer.\n")?,
            Added::Cases(_) => {}
            Added::SolutionsDisagree => {
                report::error(
                    "the solutions disagree, so nothing was written: give --answer, or --force to trust the reference",
                );
                return Ok(Status::Failure);
            }
        }
        Ok(Status::Success)
    }
}
