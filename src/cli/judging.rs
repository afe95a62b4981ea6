//! What `judge` and `verify` share: run, explain the failures, report, and give the exit code.

use anyhow::Result;

use super::output::OutputFlags;
use super::{Session, Status};
use crate::build::Profile;
use crate::judge::{self, Judge, Outcome, Report, RunOptions, Runner, SolutionResult, Standing};
use crate::report::{self, Terminal, failure, github};
use crate::units::counted;
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// Each explanation costs a debug build, and nobody reads more than a few.
pub const MOST_EXPLAINED: usize = 8;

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
    #[command(flatten)]
    pub output: OutputFlags,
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
        self.run_with(problems, Terminal::new, RunOptions::default())
    }

    /// Like [`Self::run`], with a matrix for each problem. `options` says how they were narrowed.
    pub fn verify(&self, problems: &[Problem], options: RunOptions) -> Result<Report> {
        self.run_with(problems, Terminal::with_matrices, options)
    }

    fn run_with(
        &self,
        problems: &[Problem],
        terminal: fn(bool) -> Terminal,
        options: RunOptions,
    ) -> Result<Report> {
        let output = &self.flags.output;
        output.check()?;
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
        let mut terminal = terminal(output.is_human());
        let report = judge.run(problems, &mut |event| terminal.on(event))?;
        terminal.finish();
        let mut report = report.under(RunOptions {
            needs_every_toolchain: self.needs_every_toolchain,
            sanitized: self.flags.sanitize,
            ..options
        });
        if !self.flags.sanitize {
            for problem in &mut report.problems {
                problem.warn_of_near_limits();
            }
        }

        self.account_for_failures(problems, &mut report)?;
        let solutions = problems.iter().flat_map(|problem| &problem.solutions);
        for (solution, result) in solutions.zip(report.solutions()) {
            github::annotate(&solution.source.path, result, &report.options);
        }
        output.deliver(&report, report::summary)?;
        Ok(report)
    }

    /// Each account is printed before its explanation is looked for, so the diff is never kept waiting.
    fn account_for_failures(&self, problems: &[Problem], report: &mut Report) -> Result<()> {
        let print = |text: String| {
            if self.flags.output.is_human() {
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

/// The exit code. Where the results alone do not explain it, this says why.
pub fn status(report: &Report) -> Status {
    match report.outcome() {
        Outcome::Passed | Outcome::Idle => Status::Success,
        Outcome::Failed => Status::Failure,
        Outcome::NothingJudged => {
            report::error("nothing was judged");
            Status::Trouble
        }
        Outcome::Incomplete => {
            let skipped = report.count(Standing::Skipped);
            if skipped > 0 && report.options.needs_every_toolchain {
                report::error(format!(
                    "{} could not be run: install what is missing, or verify with --skip-missing",
                    counted(skipped, "solution")
                ));
            }
            Status::Trouble
        }
    }
}
