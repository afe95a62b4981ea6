//! `arbiter bench`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::select::{self, LimitFlags};
use super::{Context, Status};
use crate::report::{self, ranking};
use crate::verdict::Verdict;
use crate::workspace::Solution;
use crate::{bench, text};

/// Rank a problem's solutions by time
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter bench cses-queens
  arbiter bench queens-count --case n13 --format markdown
  arbiter bench queens-count half_join.rs mirror.rs --case n16 --time-limit 30s")]
pub struct Args {
    /// The problem whose cases are timed
    problem: PathBuf,
    /// The solutions to rank [default: all but those expected to be wrong]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only the cases with this name, group or glob (may be repeated)
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// How many times each solution runs [default: 3 to 15, as time allows]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Markdown,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session()?;
        let mut problem = select::problem(&session.workspace, &self.problem)?;
        if self.files.is_empty() {
            problem.ensure_unsealed("name the files to rank")?;
            problem.solutions.retain(is_right_if_slow);
        } else {
            problem = select::with_solutions(&session.workspace, problem, &self.files)?;
        }
        ensure!(
            !problem.solutions.is_empty(),
            "{} has no solutions to rank",
            problem.id
        );
        ensure!(
            !problem.cases.is_empty(),
            "there are no test cases in {}",
            text::shown(&problem.tests)
        );
        self.limits.apply(&mut problem);
        session.settle_time_limit(&mut problem)?;
        let mut problems = vec![problem];
        select::narrow_cases(&mut problems, &self.cases)?;
        let problem = &problems[0];

        let bar = report::progress_bar("  {spinner} {msg}");
        let on_progress = |round, name: &str| match round {
            0 => bar.set_message(format!("warming up: {}", text::visible(name))),
            _ => bar.set_message(format!("round {round}: {}", text::visible(name))),
        };
        let ranking = bench::rank(
            &session.builder,
            &context.cancel,
            problem,
            self.runs.map(NonZeroUsize::get),
            &on_progress,
        )?;
        drop(bar);
        report::print(match self.format {
            Format::Human => format!("{}\n{}", report::heading(problem), ranking::chart(&ranking)),
            Format::Json => report::json(&ranking)?,
            Format::Markdown => ranking::table(&ranking),
        })?;
        let statuses = ranking
            .solutions
            .iter()
            .filter_map(|entry| match entry.verdict {
                Verdict::Skip => None,
                Verdict::Je => Some(Status::Trouble),
                _ if entry.ok => Some(Status::Success),
                _ => Some(Status::Failure),
            });
        Ok(statuses.max().unwrap_or(Status::Trouble))
    }
}

fn is_right_if_slow(solution: &Solution) -> bool {
    let is_about_limits =
        |verdict: &Verdict| matches!(verdict, Verdict::Ac | Verdict::Tle | Verdict::Mle);
    solution.expectation.required.iter().all(is_about_limits)
}
