//! What `judge` and `verify` share: run, explain the failures, report, and give the exit code.

use anyhow::Result;

use super::{Session, Status};
use crate::build::Profile;
use crate::judge::{self, Judge, Report, Runner, SolutionResult};
use crate::report::{self, Terminal, failure};
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// Each explanation costs a debug build, and nobody reads more than a few.
pub const MOST_EXPLAINED: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

#[derive(Clone, Default, clap::Args)]
pub struct JudgingFlags {
    /// Only the cases with this name, group or glob (may be repeated)
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
    /// Stop at the first result that is not as expected
    #[arg(long)]
    pub fail_fast: bool,
    /// Judge debug builds, with sanitizers and overflow checks, under wider limits
    #[arg(long)]
    pub sanitize: bool,
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub struct Judging<'a> {
    pub session: &'a Session<'a>,
    pub flags: &'a JudgingFlags,
    /// Flags that `arbiter run` needs to run a case as it was judged.
    pub rerun_flags: Vec<String>,
    /// Also give an account of failures that were expected.
    pub shows_expected: bool,
    /// A skipped solution makes the run not ok.
    pub needs_every_toolchain: bool,
}

impl Judging<'_> {
    /// Judges and reports. The problems are already narrowed to what is wanted.
    pub fn run(&self, problems: &[Problem]) -> Result<Report> {
        let is_human = self.flags.format == Format::Human;
        let judge = Judge {
            profile: if self.flags.sanitize {
                Profile::Debug
            } else {
                Profile::Normal
            },
            fail_fast: self.flags.fail_fast,
            partial: !self.flags.cases.is_empty(),
            ..self.session.judge()
        };
        let mut terminal = Terminal::new(is_human);
        let mut report = judge.run(problems, &mut |event| terminal.on(event))?;
        drop(terminal);
        report.ok &=
            !self.needs_every_toolchain || report.judged().count() == report.solutions().count();

        self.account_for_failures(problems, &mut report)?;
        report::print(match self.flags.format {
            Format::Human => report::summary(&report),
            Format::Json => report::json(&report)?,
        })?;
        Ok(report)
    }

    /// Each account is printed before its explanation is looked for, so the diff is never kept waiting.
    fn account_for_failures(&self, problems: &[Problem], report: &mut Report) -> Result<()> {
        let print = |text: String| {
            if self.flags.format == Format::Human {
                report::print(text)
            } else {
                Ok(())
            }
        };
        let mut runner = Runner::new(&self.session.context.cancel);
        let solutions = problems.iter().flat_map(|problem| {
            problem
                .solutions
                .iter()
                .map(move |solution| (problem, solution))
        });
        let results = report
            .problems
            .iter_mut()
            .flat_map(|problem| &mut problem.solutions);
        let is_shown = |result: &SolutionResult| match result.verdict {
            Verdict::Skip => false,
            verdict => !result.ok || self.shows_expected && verdict != Verdict::Ac,
        };
        let failures = solutions
            .zip(results)
            .filter(|(_, result)| is_shown(result));
        for (count, ((problem, solution), result)) in failures.enumerate() {
            print(failure::account(result, problems.len() > 1))?;
            if let Some(case) = result.deciding_case.map(|index| &problem.cases[index])
                && result.verdict != Verdict::Je
            {
                result.rerun = Some(self.session.rerun_command(
                    problem,
                    solution,
                    &case.name,
                    &self.rerun_flags,
                ));
                if count < MOST_EXPLAINED {
                    let builder = &self.session.builder;
                    result.explanation = judge::explain(
                        builder,
                        &mut runner,
                        problem,
                        &solution.source,
                        case,
                        result.verdict,
                    )?;
                }
            }
            print(failure::conclusion(result))?;
        }
        Ok(())
    }
}

pub fn status(report: &Report) -> Status {
    if report.judged().next().is_none() {
        report::error("nothing was judged");
        Status::Trouble
    } else if report
        .solutions()
        .any(|result| result.verdict == Verdict::Je)
    {
        Status::Trouble
    } else if report.ok {
        Status::Success
    } else {
        Status::Failure
    }
}
