//! Tries input after input on the worker pool, and then ever smaller ones.
//!
//! Inputs are numbered, and each follows from the seed and its number alone. Workers take them in
//! order and the lowest failing number wins, so the outcome does not depend on how many there are.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::inputs::InputStream;
use super::probe::{Probe, Tried};
use crate::event::{Activity, Event};
use crate::input::Description;
use crate::judge::{Runner, Schedule, pool};
use crate::ops::Context;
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
    /// The hashes of the inputs that passed.
    distinct: HashSet<u64>,
    /// The longest of them.
    pub longest: String,
    /// The inputs passed over because the reference was too slow for them.
    pub too_slow: u64,
    /// The first, with its number.
    pub failure: Option<(u64, Tried)>,
}

impl<'a> Search<'a> {
    pub fn new(inputs: &'a InputStream<'a>) -> Self {
        Self {
            inputs,
            untried: 0..0,
            deadline: None,
            passed: 0,
            distinct: HashSet::new(),
            longest: String::new(),
            too_slow: 0,
            failure: None,
        }
    }

    pub fn distinct(&self) -> u64 {
        self.distinct.len() as u64
    }

    /// The inputs on which the solution was judged.
    pub fn runs(&self) -> u64 {
        self.failure
            .as_ref()
            .map_or(self.passed, |(number, _)| number + 1)
    }
}

impl Schedule for Search<'_> {
    type Task = u64;
    type Done = (u64, String, Option<Tried>);

    fn next(&mut self) -> Option<u64> {
        let is_late = self.deadline.is_some_and(|at| Instant::now() > at);
        (self.untried.start == 0 || !is_late).then(|| self.untried.next())?
    }

    fn record(&mut self, (number, input, failure): Self::Done, events: &mut Vec<Event>) {
        match failure {
            None => {
                self.passed += 1;
                self.distinct
                    .insert(xxhash_rust::xxh3::xxh3_64(input.as_bytes()));
                if input.len() > self.longest.len() {
                    self.longest = input;
                }
            }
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
    /// Goes on with a search, up to the input of number `end` or until the deadline.
    pub fn search<'s>(
        &self,
        runners: &mut [Runner],
        mut search: Search<'s>,
        end: u64,
        deadline: Option<Instant>,
    ) -> Result<Search<'s>> {
        (search.untried.end, search.deadline) = (end, deadline);
        pool::run(runners, search, self.cx.sink, |runner, number| {
            let input = self
                .inputs
                .make(runner, &self.probe.solution.problem, number)?;
            let failure = self.probe.run(runner, &input)?;
            Ok((number, input, failure))
        })
    }

    /// The smallest valid input found that fails in the same way.
    pub fn shrink(
        &self,
        runner: &mut Runner,
        mut failure: Tried,
        description: Option<&Description>,
    ) -> Result<Tried> {
        let is_heavy = matches!(failure.result.verdict, Verdict::Tle | Verdict::Mle)
            && failure.input.len() > SHRUNK_WHEN_SLOW;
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
            // A reference that could not answer the input would hold up each smaller one too.
            let tried = match failure.is_checked || self.probe.is_alone {
                true => self.probe.run(runner, candidate),
                false => self.probe.unchecked(runner, candidate).map(Some),
            };
            match tried {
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
        if let Some(error) = error {
            return Err(error);
        }
        // What is left may be small enough for the reference.
        let answered = (!failure.is_checked && !self.probe.is_alone)
            .then(|| self.probe.run(runner, &failure.input));
        Ok(answered
            .transpose()?
            .flatten()
            .filter(|it| it.is_like(&failure))
            .unwrap_or(failure))
    }
}
