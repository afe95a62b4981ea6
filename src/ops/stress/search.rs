//! Tries a few small inputs, then the largest, then many more on the worker pool.
//!
//! Inputs are numbered, and each follows from the seed and its number alone. Workers take them in
//! order and the lowest failing number wins, so the outcome does not depend on how many there are.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Stress;
use super::inputs::{Input, Inputs};
use super::largest::LargestRuns;
use super::tester::{Tester, Trial};
use crate::event::{Activity, Event};
use crate::finding::Caveat;
use crate::judge::{Runner, Schedule, pool};
use crate::results::Doubt;
use crate::scaling::Scaling;
use crate::units::Time;
use crate::verdict::Verdict;

const DEFAULT_BUDGET: Time = Time::seconds(10);

/// So many small inputs come before the largest, since a small failure is the more useful.
const SMALL_FIRST: u64 = 50;
/// Fewer do if they take this long, as they may when each of many tests clears a huge array.
const SMALL_FIRST_TIME: Duration = Duration::from_secs(2);
/// The automatic check must get to the largest inputs sooner.
const AUTOMATIC_FIRST_TIME: Duration = Duration::from_millis(500);

/// An input up to this long that passes a limit shows an endless loop, not a slow algorithm.
pub const TINY_INPUT: usize = 256;

/// A generator that repeats itself is enough for a pass if it has made this many distinct inputs.
const ENOUGH_DISTINCT: u64 = 10;

/// On a guessed description, the reference may crash so often before any input has passed.
const MOST_CRASHES: u64 = 30;
/// Each takes a whole time limit.
const MOST_TIME_OUTS: u64 = 4;

/// Progress is sent once in so many inputs.
pub const PROGRESS_STEP: u64 = 10;

#[derive(Default)]
pub struct Findings {
    /// The inputs on which the solution was judged.
    pub runs: u64,
    /// Of those, how many differ. It is 0 after a failure, when it would depend on timing.
    pub distinct: u64,
    /// The inputs left out because the reference was too slow for them.
    pub too_slow: u64,
    /// The largest input whose output was checked, if nothing failed.
    pub largest_compared: Option<String>,
    pub scaling: Option<Scaling>,
    pub failure: Option<Trial>,
    /// The failure is not shrunk, since the result would be only just too large, a poor test.
    pub is_due_to_size: bool,
    /// It fails too, but was made from the failure by a guessed description.
    pub smaller_input: Option<String>,
    /// What is wrong with the generator.
    pub doubt: Option<Doubt>,
}

impl Stress<'_> {
    pub(super) fn search(&self, runners: &mut [Runner]) -> Result<Findings> {
        if let doubt @ Some(_) = self.inputs.doubt_if_empty(&mut runners[0])? {
            return Ok(Findings {
                doubt,
                ..Findings::default()
            });
        }
        let most_runs = self.request.runs.unwrap_or(u64::MAX);
        let default = self.request.runs.is_none().then_some(DEFAULT_BUDGET);
        let budget = self.request.budget.or(default).map(|it| it.0);

        let first_time = match self.is_automatic() {
            true => AUTOMATIC_FIRST_TIME,
            false => budget.map_or(SMALL_FIRST_TIME, |it| it.min(SMALL_FIRST_TIME)),
        };
        self.tester.try_cases(&mut runners[0], first_time)?;

        let began = Instant::now();
        let time_for_large = budget.map(|it| it * runners.len() as u32 / 2);
        let mut search = Search::new(&self.inputs, &self.tester, time_for_large);
        search.doubts = self.doubts();
        let first_runs = most_runs.min(SMALL_FIRST);
        let mut search = self.try_inputs(runners, search, first_runs, Some(first_time))?;
        // The largest inputs take no time from the budget.
        let rest = budget.map(|it| it.saturating_sub(began.elapsed()));

        // After a small input that is too slow, they tell an endless loop from a slow algorithm.
        let small = search.failure.as_ref().map(|(_, it)| it);
        let is_wanted = small.is_none_or(|it| it.is_too_slow() || it.may_pass());
        match small.or(self.tester.debug.held_back()) {
            Some(failure) if failure.is_too_slow() => self.announce_time_out(failure),
            Some(failure) if is_wanted => self.announce(&mut runners[0], failure, None)?,
            _ => {}
        }
        let description = self.inputs.bounds().filter(|_| is_wanted);
        let largest = description.map(|it| self.try_largest(it)).transpose()?;
        let failed = largest.as_ref().and_then(|it| it.failure.as_ref());
        // A small failure would be surer than this one, so look for one.
        let is_unsure = |it: &Trial| self.is_at_guessed_size(it) || it.caveat.is_some();
        if search.failure.is_none() && failed.is_none_or(is_unsure) {
            if let Some(failure) = failed.or(self.tester.debug.held_back()) {
                let scaling = largest.as_ref().map(|it| &it.scaling);
                self.announce(&mut runners[0], failure, scaling)?;
            }
            if failed.is_some() {
                self.inputs.keep_small();
            }
            if self.is_automatic() {
                // The edge cases come after these, and a slow program would not get that far.
                search.untried.start = SMALL_FIRST;
            }
            search = self.try_inputs(runners, search, most_runs, rest)?;
        }
        if search.failure.is_none() && failed.is_none() {
            search.failure = search.postponed.take();
        }
        let is_surely_slow = failed.is_some_and(|it| it.is_too_slow() && it.caveat.is_none());
        if let Some((_, failure)) = search.failure.as_mut().filter(|_| !is_surely_slow) {
            if failure.is_too_slow() {
                self.announce_time_out(failure);
            }
            self.add_caveat(&mut runners[0], failure, None)?;
        }
        let largest = match description.zip(largest) {
            Some((description, largest)) if search.failure.is_none() => {
                Some(self.try_slower(description, largest)?)
            }
            other => other.map(|it| it.1),
        };
        Ok(self.findings(search, largest))
    }

    /// The automatic check tells of a doubt at once, and does not look past it.
    fn doubts(&self) -> Doubts {
        let looks_on = self.tester.checks_output && !self.is_automatic();
        let is_guessed = self.inputs.description().is_some_and(|it| it.has_guesses());
        Doubts {
            time_outs: looks_on && (is_guessed || self.for_pypy().is_some()),
            crashes_of_reference: looks_on && is_guessed,
        }
    }

    /// Goes on with a search, up to the input of number `end` or for so long.
    fn try_inputs<'s>(
        &self,
        runners: &mut [Runner],
        mut search: Search<'s>,
        end: u64,
        time: Option<Duration>,
    ) -> Result<Search<'s>> {
        (search.untried.end, search.deadline) = (end, time.map(|it| Instant::now() + it));
        pool::run(runners, search, self.cx.sink, |runner, number| {
            let began = Instant::now();
            let input = self.inputs.make(runner, &self.plan.problem, number)?;
            let failure = self.tester.failure_on(runner, &input.text)?;
            Ok((input, failure, began.elapsed()))
        })
    }

    /// A limit or a crash on one of the largest inputs, where an array may just be shorter than the guess.
    fn is_at_guessed_size(&self, failure: &Trial) -> bool {
        let is_guessed = self.inputs.description().is_some_and(|it| it.has_guesses());
        is_guessed && failure.is_largest && !failure.result.verdict.is_about_output()
    }

    fn findings(&self, mut search: Search<'_>, largest: Option<LargestRuns>) -> Findings {
        let (scaling, large_failure, compared) = match largest {
            Some(it) => (Some(it.scaling), it.failure, it.compared),
            None => (None, None, None),
        };
        let mut findings = Findings {
            runs: search.passed,
            too_slow: search.too_slow,
            scaling,
            ..Findings::default()
        };
        let held_back = self.tester.debug.held_back().cloned();
        let later = [large_failure, held_back].into_iter().flatten();
        let failures =
            (search.failure.take().into_iter()).chain(later.map(|it| (search.passed, it)));
        let failure = failures.min_by_key(|(_, it)| it.may_pass());
        if failure.is_none() {
            let generator = self.inputs.generator().filter(|_| search.hardly_varies());
            findings.distinct = search.distinct.len() as u64;
            findings.doubt = generator.map(|name| Doubt::RepeatedInputs {
                generator: name.to_owned(),
                distinct: findings.distinct,
            });
            findings.largest_compared =
                (self.tester.checks_output).then(|| compared.unwrap_or(search.longest));
        }
        if let Some((before, failure)) = failure {
            let grows = (findings.scaling.as_ref()).is_some_and(|it| it.growth.is_some());
            let is_over_limit = matches!(failure.result.verdict, Verdict::Tle | Verdict::Mle);
            findings.is_due_to_size = is_over_limit && failure.input.len() > TINY_INPUT
                || failure.is_too_slow() && (grows || failure.caveat.is_some())
                || matches!(
                    failure.caveat,
                    Some(Caveat::SmallStack | Caveat::NearMemoryLimit)
                )
                || self.is_at_guessed_size(&failure);
            (findings.runs, findings.failure) = (before + 1, Some(failure));
        }
        findings
    }
}

/// The failures that would only be unsure, so that a wrong answer is worth looking for after them.
#[derive(Default)]
struct Doubts {
    time_outs: bool,
    crashes_of_reference: bool,
}

struct Search<'a> {
    inputs: &'a Inputs<'a>,
    tester: &'a Tester,
    untried: Range<u64>,
    deadline: Option<Instant>,
    /// The workers' time that large inputs may still take. The rest is for small ones.
    time_for_large: Option<Duration>,
    passed: u64,
    /// The hashes of the inputs that passed.
    distinct: HashSet<u64>,
    /// The last of those hashes, and how often one was the same as the one before it.
    last: Option<u64>,
    repeats: u64,
    /// The longest input that passed.
    longest: String,
    too_slow: u64,
    /// The first, with its number.
    failure: Option<(u64, Trial)>,
    doubts: Doubts,
    /// The first of those, and how many there were.
    postponed: Option<(u64, Trial)>,
    doubted: u64,
}

impl<'a> Search<'a> {
    fn new(inputs: &'a Inputs<'a>, tester: &'a Tester, time_for_large: Option<Duration>) -> Self {
        Self {
            inputs,
            tester,
            untried: 0..0,
            deadline: None,
            time_for_large,
            passed: 0,
            distinct: HashSet::new(),
            last: None,
            repeats: 0,
            longest: String::new(),
            too_slow: 0,
            failure: None,
            doubts: Doubts::default(),
            postponed: None,
            doubted: 0,
        }
    }

    /// A reference that crashes on most inputs is broken, and would only use up the time.
    fn can_postpone(&self, failure: &Trial, input: &Input) -> bool {
        match failure.result.verdict {
            Verdict::Re if failure.of_reference => {
                self.doubts.crashes_of_reference && self.doubted < MOST_CRASHES + 4 * self.passed
            }
            Verdict::Tle if failure.is_too_slow() && self.doubted < MOST_TIME_OUTS => {
                self.doubts.time_outs && self.inputs.stay_below(input)
            }
            _ => false,
        }
    }

    /// A generator that is seeded by the clock makes a new input each second, and repeats it until the next.
    fn hardly_varies(&self) -> bool {
        let distinct = self.distinct.len() as u64;
        distinct < ENOUGH_DISTINCT && 2 * distinct <= self.passed || 2 * self.repeats > self.passed
    }

    fn record_pass(&mut self, input: String) {
        let hash = xxhash_rust::xxh3::xxh3_64(input.as_bytes());
        self.passed += 1;
        self.distinct.insert(hash);
        self.repeats += u64::from(self.last.replace(hash) == Some(hash));
        if input.len() > self.longest.len() {
            self.longest = input;
        }
    }
}

impl Schedule for Search<'_> {
    type Task = u64;
    type Done = (Input, Option<Trial>, Duration);

    fn next(&mut self) -> Option<u64> {
        let is_late = self.deadline.is_some_and(|at| Instant::now() > at);
        (self.untried.start == 0 || !is_late).then(|| self.untried.next())?
    }

    fn record(&mut self, (input, failure, took): Self::Done, events: &mut Vec<Event>) {
        let number = input.number;
        if let Some(left) = self.time_for_large.as_mut().filter(|_| input.is_large()) {
            *left = left.saturating_sub(took);
            if left.is_zero() {
                self.inputs.keep_small();
            }
        }
        match failure {
            None => self.record_pass(input.text),
            Some(failure) if failure.is_slow_reference() && self.inputs.stay_below(&input) => {
                self.too_slow += 1
            }
            Some(failure) if self.tester.skips(&failure) => {}
            Some(failure) if self.can_postpone(&failure, &input) => {
                self.doubted += 1;
                let both = self.postponed.take().into_iter().chain([(number, failure)]);
                self.postponed = both.min_by_key(|it| it.0);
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
