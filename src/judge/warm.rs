//! Short cuts for `stress`, through a fork server. They can only find that all went well.

use anyhow::Result;

use super::{Prepared, Runner, timing_lock};
use crate::results::CaseResult;
use crate::verdict::Verdict;
use crate::workspace::{Case, Flow};

impl Prepared {
    /// Its output, if a fork server can run it and the run was uneventful.
    pub fn produce_warm(&self, runner: &mut Runner, case: &Case) -> Result<Option<Vec<u8>>> {
        let problem = &self.problem;
        let limits = self.limits();
        let launch = (self.program).shared_launch(limits, limits.time, problem.limits.memory);
        let uses_streams = matches!(
            problem.flow,
            Flow::Batch {
                input_file: None,
                output_file: None
            }
        );
        if !uses_streams || !runner.warm.can_run(&launch) {
            return Ok(None);
        }
        let input = problem.as_fed(&case.input)?;
        if problem.signature().is_some() {
            return Ok(None);
        }
        let input = input.read(problem.cleaning())?;
        let _shared = timing_lock::share();
        Ok(runner.warm.run(&launch, &input))
    }

    /// Like [`Self::judge`], but a pass may have no times, and then needs no answer either.
    /// Whatever fails has run in a fresh process.
    pub fn judge_warm(&self, runner: &mut Runner, case: &Case) -> Result<CaseResult> {
        if let Some(output) = self.produce_warm(runner, case)? {
            let passed = CaseResult::new(&case.name, Verdict::Ac, String::new(), None);
            if case.answer.is_none() || self.check(runner, case, &output)?.verdict == Verdict::Ac {
                return Ok(passed);
            }
        }
        self.judge(runner, case)
    }
}
