//! Judges a selection, and tells of each failure.

use anyhow::Result;

use super::failure::Failures;
use super::{Context, Purpose, Selection};
use crate::build::Profile;
use crate::event::{Event, Summary};
use crate::judge::Judge;
use crate::path::UserPath;
use crate::results::{Report, RunOptions, SolutionResult};
use crate::verdict::Verdict;
use crate::workspace::Plan;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub selection: Selection,
    /// Stop at the first result that is not as expected.
    pub fail_fast: bool,
    /// A folder to keep each run's whole input, answer, output and stderr in.
    pub keep: Option<UserPath>,
}

impl Request {
    pub fn run(&self, cx: Context<'_>) -> Result<Report> {
        self.judge(cx, &self.selection.load(cx, Purpose::Judge)?)
    }

    /// Judges plans that were loaded for this request.
    pub fn judge(&self, cx: Context<'_>, plans: &[Plan]) -> Result<Report> {
        self.judge_under(cx, plans, RunOptions::default(), |it| {
            !it.ok || it.verdict != Verdict::Ac
        })
    }

    /// `is_told` picks the results that are told of as failures.
    pub(super) fn judge_under(
        &self,
        cx: Context<'_>,
        plans: &[Plan],
        options: RunOptions,
        is_told: fn(&SolutionResult) -> bool,
    ) -> Result<Report> {
        let overrides = &self.selection.overrides;
        let judge = Judge {
            fail_fast: self.fail_fast,
            keep: self.keep.as_ref(),
            ..cx.judge()
        };
        let mut report = judge.run(plans)?.under(RunOptions {
            sanitized: overrides.profile == Profile::Debug,
            ..options
        });

        let mut failures = Failures::new(cx, Some(overrides));
        for (plan, problem) in plans.iter().zip(&mut report.problems) {
            for (solution, result) in plan.solutions.iter().zip(&mut problem.solutions) {
                if result.verdict != Verdict::Skip && is_told(result) {
                    let run = result
                        .deciding_case
                        .map(|index| (plan, solution, &plan.cases[index]));
                    let cause = failures.tell(result.failure(&problem.id), run)?;
                    (result.explanation, result.rerun) = (cause.explanation, cause.rerun);
                }
            }
        }
        let summary = Summary::Judged {
            wall: report.wall,
            options: report.options.clone(),
        };
        cx.send(Event::Finished {
            ok: report.ok,
            summary,
        });
        Ok(report)
    }
}
