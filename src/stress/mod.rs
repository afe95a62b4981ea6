//! Looks for an input on which a solution fails, and shrinks it.
//!
//! Inputs are numbered, and each follows from the seed and its number alone. Workers take them in
//! order and the lowest failing number wins, so the outcome does not depend on how many there are.

mod inputs;
mod probe;

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub use inputs::Inputs;
pub use probe::{Failure, Oracle};

use self::probe::{Outcome, Probe};
use crate::build::Program;
use crate::cancel::Cancel;
use crate::judge::{Crowd, Jury, Prepared, Runner};
use crate::units::Time;
use crate::verdict::Verdict;
use crate::workspace::{Case, Data, Problem};

/// After this long, shrinking settles for what it has.
const SHRINK_BUDGET: Duration = Duration::from_secs(20);

/// A large input that is too slow would shrink to one that is only just too slow, a poor test.
/// A smaller one than this is an endless loop, and worth shrinking.
const SHRUNK_WHEN_SLOW: usize = 256;

pub struct Stress<'a> {
    pub problem: &'a Problem,
    pub jury: &'a Jury,
    pub solution: &'a Program,
    pub oracle: Oracle<'a>,
    pub inputs: Inputs<'a>,
    pub workers: usize,
    pub cancel: &'a Cancel,
    pub most_runs: u64,
    pub budget: Option<Time>,
}

#[derive(Default)]
pub struct Search {
    /// The inputs on which the solution was judged.
    pub runs: u64,
    /// The inputs passed over because the reference was too slow for them.
    pub too_slow: u64,
    pub failure: Option<Failure>,
}

impl Stress<'_> {
    /// With no reference, the checker is given empty answers. This makes sure that it accepts a
    /// right output all the same: one that needs the answer would make every verdict meaningless.
    pub fn check_oracle(&self) -> Result<()> {
        let known = self
            .problem
            .cases
            .iter()
            .find_map(|case| Some((case, case.answer.as_ref()?)));
        if let (Oracle::Jury, None, Some((case, answer))) =
            (self.oracle, &self.problem.check.interactor, known)
        {
            let blank = Case::new(&case.name, case.input.clone(), Some(Data::from(&b""[..])));
            let trial = Prepared::new(self.problem, self.jury, self.solution);
            let result = Runner::new(self.cancel).check(
                trial,
                &blank,
                &answer.read(self.problem.cleaning())?,
            )?;
            ensure!(
                result.verdict == Verdict::Ac,
                "the checker needs an answer to judge by: give --against FILE, or set `reference` in problem.toml"
            );
        }
        Ok(())
    }

    /// `on_run` is called once for each input that was tried.
    pub fn search(&self, on_run: &(dyn Fn() + Sync)) -> Result<Search> {
        let crowd = Crowd::new(self.workers);
        let probe = self.probe(&crowd);
        let deadline = self.budget.map(|budget| Instant::now() + budget.0);
        let (next, end) = (AtomicU64::new(0), AtomicU64::new(self.most_runs));
        let (passed, too_slow) = (AtomicU64::new(0), AtomicU64::new(0));
        let failures = Mutex::new(Vec::new());
        let work = || -> Result<()> {
            let mut runner = Runner::new(self.cancel);
            loop {
                let number = next.fetch_add(1, Relaxed);
                if number >= end.load(Relaxed)
                    || number > 0 && deadline.is_some_and(|at| Instant::now() > at)
                {
                    return Ok(());
                }
                let input = self.inputs.make(&mut runner, self.problem, number)?;
                match probe.run(&mut runner, &input)? {
                    Outcome::Passed => _ = passed.fetch_add(1, Relaxed),
                    Outcome::Failed(failure)
                        if failure.is_slow_reference() && self.inputs.back_off(number) =>
                    {
                        too_slow.fetch_add(1, Relaxed);
                    }
                    Outcome::Failed(failure) => {
                        end.fetch_min(number, Relaxed);
                        failures.lock().unwrap().push((number, *failure));
                    }
                }
                on_run();
            }
        };
        let work = || work().inspect_err(|_| end.store(0, Relaxed));
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.workers).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("workers do not panic"))
        })?;
        let first = failures
            .into_inner()
            .unwrap()
            .into_iter()
            .min_by_key(|(number, _)| *number);
        Ok(Search {
            runs: first
                .as_ref()
                .map_or(passed.into_inner(), |(number, _)| number + 1),
            too_slow: too_slow.into_inner(),
            failure: first.map(|(_, failure)| failure),
        })
    }

    /// The smallest valid input found that fails in the same way.
    pub fn shrink(&self, mut failure: Failure, on_run: &dyn Fn()) -> Result<Failure> {
        let is_heavy = matches!(failure.result.verdict, Verdict::Tle | Verdict::Mle)
            && failure.input.len() > SHRUNK_WHEN_SLOW;
        let Some(description) = self.problem.description.as_ref().filter(|_| !is_heavy) else {
            return Ok(failure);
        };
        let crowd = Crowd::new(1);
        let (probe, mut runner) = (self.probe(&crowd), Runner::new(self.cancel));
        let deadline = Instant::now() + SHRINK_BUDGET;
        let mut error = None;
        let start = failure.input.clone();
        // The shrinker moves to every candidate that fails, so the last of those is its result.
        description.shrink(&start, &mut |candidate| {
            on_run();
            match probe.run(&mut runner, candidate) {
                Ok(Outcome::Failed(smaller)) if smaller.is_like(&failure) => {
                    failure = *smaller;
                    ControlFlow::Continue(true)
                }
                Ok(_) if Instant::now() < deadline => ControlFlow::Continue(false),
                outcome => {
                    error = outcome.err();
                    ControlFlow::Break(())
                }
            }
        });
        error.map_or(Ok(failure), Err)
    }

    fn probe<'b>(&'b self, crowd: &'b Crowd) -> Probe<'b> {
        Probe {
            trial: Prepared::new(self.problem, self.jury, self.solution),
            oracle: self.oracle,
            crowd,
        }
    }
}
