//! `arbiter verify`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::changed::Change;
use super::inputs::Inputs;
use super::judging::{self, Judging, JudgingFlags};
use super::select::{self, LimitFlags};
use super::shard::Part;
use super::{Context, Status};
use crate::judge::RunOptions;
use crate::report;
use crate::workspace::{Problem, is_package};

/// Hold every solution, the deliberately wrong ones too, to its expectation
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter verify                        The whole workspace
  arbiter verify cses-queens            One problem
  arbiter verify --skip-missing         Without the languages that are not installed
  arbiter verify --changed origin/main  What this branch touches
  arbiter verify --report report.html --report junit.xml
  arbiter verify --shard 2/4 --report shard-2.json")]
pub struct Args {
    /// The problems to verify [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Let solutions whose toolchain is missing go unjudged
    #[arg(long)]
    skip_missing: bool,
    /// Only the solutions touched since the work branched from this git revision
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
    /// Only the K-th of N parts; `arbiter merge` joins their JSON reports
    #[arg(long, value_name = "K/N")]
    shard: Option<Part>,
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
            [] if is_package(Path::new(".")) => vec![PathBuf::from(".")],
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
            ensure!(
                self.shard.is_none() || problem.timing.is_none(),
                "{} states no time limit, and shards would each measure their own: \
                 write one in its .timelimit, or give --time-limit",
                problem.id
            );
            session.settle_time_limit(&mut problem)?;
            check_groups(&problem)?;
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

        let inputs = Inputs::new(&session);
        let mut options = RunOptions::default();
        if let Some(revision) = &self.changed {
            let change = Change::since(revision, workspace.root()?)?;
            options.changed_since = Some(change.base.clone());
            change.keep_touched(&mut problems, &inputs)?;
        }
        if let Some(part) = self.shard {
            options.shard = Some(part.keep_own(&mut problems, &inputs)?);
        }
        problems.iter_mut().for_each(validate_inputs);

        let judging = Judging {
            session: &session,
            flags: &self.flags,
            rerun_flags: self.limits.as_words(),
            shows_expected: false,
            needs_every_toolchain: !self.skip_missing,
        };
        Ok(judging::status(&judging.verify(&problems, options)?))
    }
}

/// An invalid input becomes a judge error on its case.
fn validate_inputs(problem: &mut Problem) {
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
}

fn check_groups(problem: &Problem) -> Result<()> {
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
