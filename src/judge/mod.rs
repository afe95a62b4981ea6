//! Judges solutions: plans the work, shares it among workers, and turns evidence into verdicts.

mod case;
mod crowd;
mod evidence;
mod explain;
mod jury;
mod pool;
mod results;
mod ruling;
mod timing;

use std::time::Instant;

use anyhow::Result;

pub use case::{Prepared, Runner};
pub use crowd::Crowd;
pub use explain::explain;
pub use jury::Jury;
pub use results::{
    CaseResult, Evidence, Explanation, Outcome, ProblemResult, Report, RunOptions, Shard,
    SolutionResult, Standing,
};

use crate::build::{Builder, Profile};
use crate::cancel::Cancel;
use crate::units::Time;
use crate::workspace::Problem;

/// What happens during a run. Solutions are reported in the order given, whichever ends first.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// This many cases will be run, if every solution builds.
    Planned {
        cases: usize,
    },
    /// This many more are done with.
    Progress {
        cases: usize,
    },
    Problem(&'a Problem),
    Solution(&'a Problem, &'a SolutionResult),
}

pub type Listener<'a> = &'a mut (dyn FnMut(Event<'_>) + Send);

/// The means of judging, and how to go about it.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub builder: &'a Builder,
    pub cancel: &'a Cancel,
    pub workers: usize,
    pub profile: Profile,
    /// Stop at the first result that is not as expected.
    pub fail_fast: bool,
    /// Only some of the cases are run, so a solution that should fail need not.
    pub partial: bool,
}

impl Judge<'_> {
    /// Runs each problem's solutions on its cases. Narrow those lists to judge less.
    pub fn run(&self, problems: &[Problem], listener: Listener<'_>) -> Result<Report> {
        let started = Instant::now();
        let cases = problems
            .iter()
            .map(|problem| problem.solutions.len() * problem.cases.len())
            .sum();
        listener(Event::Planned { cases });
        let (problems, containment) = pool::run(self, problems, cases, listener)?;
        Ok(Report::new(problems, containment, Time(started.elapsed())))
    }
}
