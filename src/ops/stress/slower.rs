//! Searches for a slower input than any of the usual shapes, with the time as its guide.
//!
//! It changes the shapes of a few parts, and goes on from there if the solution is clearly slower.
//! That is done at a smaller size, where many mixes can be tried. The slowest is then tried in full.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Stress;
use super::largest::{LargeRun, LargestRuns};
use super::search::TINY_INPUT;
use super::tester::Trial;
use crate::finding::Caveat;
use crate::input::{Description, Large, Mix};
use crate::judge::Runner;
use crate::verdict::Verdict;

const BUDGET: Duration = Duration::from_secs(5);
const MOST_MIXES: u64 = 300;

/// The smaller inputs have about so many bytes, and take about this part of the time limit.
const BYTES: f64 = 200_000.0;
const PART_OF_LIMIT: f64 = 0.05;
/// Any smaller, and a quadratic solution would not stand out.
const LEAST_SHARE: f64 = 1.0 / 8.0;

/// A run is clearly slower if it takes so many times as long, and so many milliseconds more.
const GAIN: f64 = 1.4;
const NOISE_MS: f64 = 4.0;

impl Stress<'_> {
    /// `largest` comes back as it is, unless some mix is slower.
    pub(super) fn try_slower(
        &self,
        description: &Description,
        largest: LargestRuns,
    ) -> Result<LargestRuns> {
        let Some(start) = largest.slowest_to_vary(description) else {
            return Ok(largest);
        };
        let for_time = PART_OF_LIMIT * self.tester.solution.limits.time.as_millis();
        let for_time = (for_time / start.result.cpu.as_millis()).sqrt();
        let mut search = MixSearch {
            stress: self,
            description,
            runner: self.cx.runner(),
            share: (BYTES / start.bytes as f64)
                .min(for_time)
                .clamp(LEAST_SHARE, 1.0),
            tried: Vec::new(),
        };
        let smaller = search.slowest_from(&start.mix)?;
        if smaller.run.mix == start.mix && !smaller.has_failed() {
            return Ok(largest);
        }
        let full = search.run(smaller.run.mix.clone(), 1.0)?;
        let MixTrial { run, trial } = match smaller.has_failed() && !full.has_failed() {
            true => smaller,
            false => full,
        };
        let failure = trial.if_failed();
        if failure.is_none() && largest.failure.is_some() {
            return Ok(largest);
        }
        let runs = [largest.runs, vec![run]].concat();
        self.measured(
            &mut search.runner,
            description,
            runs,
            failure,
            largest.compared,
        )
    }
}

impl LargestRuns {
    /// `None` if a slower input could not change the outcome.
    fn slowest_to_vary(&self, description: &Description) -> Option<&LargeRun> {
        let is_open = (self.failure.as_ref()).is_none_or(|it| it.caveat == Some(Caveat::NearLimit));
        // Keys that collide would hide everything else.
        let plain = self.runs.iter().filter(|it| !it.mix.shape.has_collisions());
        let slowest = plain.reduce(|a, b| if b.is_slower_than(a) { b } else { a })?;
        // At a guessed size nothing is sure, and the small inputs have covered a tiny one.
        (is_open && !description.has_guessed_bounds() && slowest.bytes > TINY_INPUT)
            .then_some(slowest)
    }
}

impl LargeRun {
    fn is_slower_than(&self, other: &Self) -> bool {
        self.result.cpu.as_millis() > GAIN * other.result.cpu.as_millis() + NOISE_MS
    }
}

struct MixTrial {
    run: LargeRun,
    trial: Trial,
}

impl MixTrial {
    fn has_failed(&self) -> bool {
        self.run.result.verdict != Verdict::Ac
    }
}

struct MixSearch<'a> {
    stress: &'a Stress<'a>,
    description: &'a Description,
    runner: Runner,
    /// Of the full size.
    share: f64,
    tried: Vec<Mix>,
}

impl MixSearch<'_> {
    /// It ends at the first failure of any kind.
    fn slowest_from(&mut self, start: &Mix) -> Result<MixTrial> {
        let (request, seed) = (self.stress.request, self.stress.inputs.seed);
        let deadline = Instant::now() + request.budget.map_or(BUDGET, |it| it.0.min(BUDGET));
        let mut slowest = self.run(start.clone(), self.share)?;
        for number in 0..request.runs.map_or(MOST_MIXES, |it| it.min(MOST_MIXES)) {
            if slowest.has_failed() || Instant::now() > deadline {
                break;
            }
            let varied = (self.description).varied(&slowest.run.mix, seed.wrapping_add(number));
            if let Some(mix) = varied.filter(|it| !self.tried.contains(it)) {
                let other = self.run(mix, self.share)?;
                if other.has_failed() || other.run.is_slower_than(&slowest.run) {
                    slowest = self.simplest(other)?;
                }
            }
        }
        Ok(slowest)
    }

    /// Without the exceptions that make no difference, so that its name tells what is slow.
    fn simplest(&mut self, slow: MixTrial) -> Result<MixTrial> {
        for mix in slow.run.mix.simpler() {
            if !self.tried.contains(&mix) {
                let other = self.run(mix, self.share)?;
                let is_as_slow = !slow.run.is_slower_than(&other.run);
                if other.has_failed() || is_as_slow && !slow.has_failed() {
                    return self.simplest(other);
                }
            }
        }
        Ok(slow)
    }

    fn run(&mut self, mix: Mix, share: f64) -> Result<MixTrial> {
        let Large { text, size } = self.stress.make_large(self.description, &mix, share)?;
        let trial = self.stress.tester.unchecked(&mut self.runner, &text)?;
        self.tried.push(mix.clone());
        let run = LargeRun::of(mix, size, &trial);
        Ok(MixTrial { run, trial })
    }
}
