//! `arbiter verify`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::judging::{self, Judging, JudgingFlags};
use super::select::{self, LimitFlags};
use super::{Context, Status};
use crate::report;
use crate::units::counted;
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// Hold every solution, the deliberately wrong ones too, to its expectation
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter verify                        The whole workspace
  arbiter verify cses-queens            One problem
  arbiter verify --skip-missing         Without the languages that are not installed")]
pub struct Args {
    /// The problems to verify [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Let solutions whose toolchain is missing go unjudged
    #[arg(long)]
    skip_missing: bool,
    #[command(flatten)]
    flags: JudgingFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session()?;
        let workspace = &session.workspace;
        let targets = match &self.problems[..] {
            [] => workspace
                .problem_ids()?
                .into_iter()
                .map(PathBuf::from)
                .collect(),
            named => named.to_vec(),
        };
        let mut problems = Vec::new();
        for target in &targets {
            let mut problem = select::problem(workspace, target)?;
            problem.notices.drain(..).for_each(report::notice);
            self.limits.apply(&mut problem);
            audit(&mut problem)?;
            if problem.solutions.is_empty() {
                report::notice(format!("{} has no solutions to verify", problem.id));
            } else {
                problems.push(problem);
            }
        }
        ensure!(
            !problems.is_empty(),
            "there are no solutions to verify: put some in solutions/PROBLEM"
        );
        select::narrow_cases(&mut problems, &self.flags.cases)?;

        let judging = Judging {
            session: &session,
            flags: &self.flags,
            rerun_flags: self.limits.as_words(),
            shows_expected: false,
            needs_every_toolchain: !self.skip_missing,
        };
        let report = judging.run(&problems)?;
        let skipped = report
            .solutions()
            .filter(|result| result.verdict == Verdict::Skip)
            .count();
        if skipped > 0 && !self.skip_missing {
            let skipped = counted(skipped, "solution");
            report::error(format!(
                "{skipped} could not be run: install what is missing, or give --skip-missing"
            ));
            return Ok(Status::Trouble);
        }
        Ok(judging::status(&report))
    }
}

/// Checks the problem itself: an invalid input becomes a judge error on its case.
fn audit(problem: &mut Problem) -> Result<()> {
    let faults: Vec<_> = problem
        .cases
        .iter()
        .map(|case| problem.validate(&case.input).err())
        .collect();
    for (case, fault) in problem.cases.iter_mut().zip(faults) {
        case.fault = case
            .fault
            .take()
            .or(fault.map(|error| format!("{error:#}")));
    }
    for solution in &problem.solutions {
        let expectation = &solution.expectation;
        ensure!(
            expectation.group.is_none()
                || problem
                    .cases
                    .iter()
                    .any(|case| expectation.covers(&case.name)),
            "{} says `expect: {expectation}`, but {} has no such group of cases",
            solution.path,
            problem.id
        );
    }
    Ok(())
}
