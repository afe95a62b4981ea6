//! Tries input after input on the worker pool, and then ever smaller ones.
//!
//! Inputs are numbered, and each follows from the seed and its number alone. Workers take them in
//! order and the lowest failing number wins, so the outcome does not depend on how many there are.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::inputs::InputStream;
use super::probe::{Counterexample, Probe};
use crate::event::{Activity, Event};
use crate::judge::{Runner, Schedule, pool};
use crate::ops::Context;
use crate::units::Time;
use crate::verdict::Verdict;

/// After this long, shrinking settles for what it has.
const SHRINK_BUDGET: Duration = Duration::from_secs(20);

/// A large input that is too slow would shrink to one that is only just too slow, a poor test.
/// A smaller one than this is an endless loop, and worth shrinking.
const SHRUNK_WHEN_SLOW: usize = 256;

/// Progress is told once in so many inputs.
const PROGRESS_STEP: u64 = 10;

pub struct Stress<'a> {
    pub cx: Context<'a>,
    pub probe: Probe,
    pub inputs: InputStream<'a>,
}

pub struct Search<'a> {
    inputs: &'a InputStream<'a>,
    untried: Range<u64>,
    deadline: Option<Instant>,
    passed: u64,
    /// The inputs passed over because the reference was too slow for them.
    pub too_slow: u64,
    /// The first, with its number.
    pub failure: Option<(u64, Counterexample)>,
}

impl Search<'_> {
    /// The inputs on which the solution was judged.
    pub fn runs(&self) -> u64 {
        self.failure
            .as_ref()
            .map_or(self.passed, |(number, _)| number + 1)
    }
}

impl Schedule for Search<'_> {
    type Task = u64;
    type Done = (u64, Option<Counterexample>);

    fn next(&mut self) -> Option<u64> {
        let is_late = self.deadline.is_some_and(|at| Instant::now() > at);
        self.untried
            .next()
            .filter(|&number| number == 0 || !is_late)
    }

    fn record(&mut self, (number, failure): Self::Done, events: &mut Vec<Event>) {
        match failure {
            None => self.passed += 1,
            Some(failure) if failure.is_slow_reference() && self.inputs.back_off(number) => {
                self.too_slow += 1
            }
            Some(failure) if number < self.untried.end => {
                self.untried.end = number;
                self.failure = Some((number, failure));
            }
            Some(_) => {}
        }
        if number % PROGRESS_STEP == 0 {
            events.push(Event::Progress(Activity::Searching { runs: self.passed }));
        }
    }
}

impl Stress<'_> {
    pub fn search(&self, most_runs: u64, budget: Option<Time>) -> Result<Search<'_>> {
        let Context {
            session,
            sink,
            cancel,
        } = self.cx;
        let search = Search {
            inputs: &self.inputs,
            untried: 0..most_runs,
            deadline: budget.map(|budget| Instant::now() + budget.0),
            passed: 0,
            too_slow: 0,
            failure: None,
        };
        let mut runners = Runner::team(&session.builder, cancel, session.workers());
        pool::run(&mut runners, search, sink, |runner, number| {
            let input = self
                .inputs
                .make(runner, &self.probe.solution.problem, number)?;
            Ok((number, self.probe.run(runner, &input)?))
        })
    }

    /// The smallest valid input found that fails in the same way.
    pub fn shrink(
        &self,
        runner: &mut Runner,
        mut failure: Counterexample,
    ) -> Result<Counterexample> {
        let is_heavy = matches!(failure.result.verdict, Verdict::Tle | Verdict::Mle)
            && failure.input.len() > SHRUNK_WHEN_SLOW;
        let description = self.probe.solution.problem.description.as_ref();
        let Some(description) = description.filter(|_| !is_heavy) else {
            return Ok(failure);
        };
        let deadline = Instant::now() + SHRINK_BUDGET;
        let (mut runs, mut error) = (0, None);
        // The shrinker moves to every candidate that fails, so the last of those is its result.
        description.shrink(&failure.input.clone(), &mut |candidate| {
            if runs % PROGRESS_STEP == 0 {
                self.cx.send(Event::Progress(Activity::Shrinking { runs }));
            }
            runs += 1;
            match self.probe.run(runner, candidate) {
                Ok(Some(smaller)) if smaller.is_like(&failure) => {
                    failure = smaller;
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
}
