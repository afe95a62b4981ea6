//! Tries the largest inputs, in the shapes that are often slowest, and measures how time grows.
//!
//! They run one at a time, so that their times are exact.

use anyhow::Result;

use super::Stress;
use super::tester::Trial;
use crate::event::{Activity, Event};
use crate::input::{Description, Large, Measure, Mix, Shape};
use crate::judge::{Prepared, Runner};
use crate::results::CaseResult;
use crate::scaling::{self, Point, Scaling};
use crate::verdict::Verdict;

/// The curve starts at this share of the largest size.
const SMALLEST_SHARE: f64 = 1.0 / 1024.0;

pub struct LargestRuns {
    pub runs: Vec<LargeRun>,
    pub scaling: Scaling,
    pub failure: Option<Trial>,
    /// The largest input whose output was checked.
    pub compared: Option<String>,
}

#[derive(Clone)]
pub struct LargeRun {
    pub mix: Mix,
    pub size: Option<Measure>,
    /// Of the input.
    pub bytes: usize,
    pub result: CaseResult,
}

impl LargeRun {
    pub fn of(mix: Mix, size: Option<Measure>, trial: &Trial) -> Self {
        Self {
            mix,
            size,
            bytes: trial.input.len(),
            result: trial.result.clone(),
        }
    }
}

impl Stress<'_> {
    pub(super) fn try_largest(&self, description: &Description) -> Result<LargestRuns> {
        let runner = &mut self.cx.runner();
        let (mut runs, mut failure, mut compared) = (Vec::new(), None, None);
        let mut asks_reference = true;
        for shape in description.shapes() {
            let Large { text, size } = self.make_large(description, &shape.into(), 1.0)?;
            let trial = self.tester.try_large(runner, &text, asks_reference)?;
            // A reference that is too slow for one would be too slow for the others too.
            asks_reference &= trial.is_checked();
            let may_overflow =
                runs.is_empty() || matches!(shape, Shape::AllEqual | Shape::Reversed | Shape::Path);
            runs.push(LargeRun::of(shape.into(), size, &trial));
            let is_checked = trial.is_checked();
            failure = match trial.if_failed() {
                None if may_overflow && !is_checked => self.try_on_debug_build(runner, &text)?,
                failure => failure,
            };
            if is_checked {
                compared = Some(text);
            }
            if failure.is_some() {
                break;
            }
        }
        self.measured(runner, description, runs, failure, compared)
    }

    /// Adds how the time grows, and how sure the `failure` is. That is of the last of the `runs`.
    pub(super) fn measured(
        &self,
        runner: &mut Runner,
        description: &Description,
        runs: Vec<LargeRun>,
        mut failure: Option<Trial>,
        compared: Option<String>,
    ) -> Result<LargestRuns> {
        let limits = self.tester.solution.limits;
        failure.iter_mut().for_each(|it| it.is_largest = true);
        let last = runs.last().filter(|_| failure.is_some());
        let slowest = runs.iter().max_by_key(|it| it.result.cpu);
        let LargeRun {
            mix,
            size,
            result: worst,
            ..
        } = last.or(slowest).expect("there is always a shape");
        let is_slow = worst.verdict == Verdict::Tle && worst.cpu > limits.time;
        if let Some(failure) = failure.as_ref().filter(|_| is_slow) {
            self.announce_time_out(failure);
        }
        let shows_growth = failure.is_none() && !self.tester.checks_output && !self.is_automatic();
        let curve = match size {
            Some(size) if is_slow || shows_growth => {
                self.curve(runner, description, mix, size, worst)?
            }
            _ => Vec::new(),
        };
        let growth = size.as_ref().and_then(|size| scaling::growth(&curve, size));
        let memory = runs.iter().map(|it| it.result.memory).max();
        let scaling = Scaling {
            shapes: runs.iter().map(|it| description.name_of(&it.mix)).collect(),
            worst_shape: description.name_of(mix),
            size: size.as_ref().map(Measure::to_string),
            is_guessed: description.has_guessed_bounds(),
            cpu: worst.cpu,
            memory: memory.unwrap_or_default(),
            time_limit: limits.time,
            memory_limit: limits.memory,
            estimate: growth.as_ref().and_then(|(_, seconds)| *seconds),
            growth: growth.map(|(words, _)| words),
            curve,
        };
        if let Some(failure) = &mut failure {
            self.add_caveat(runner, failure, Some((mix.shape, &scaling)))?;
        }
        Ok(LargestRuns {
            runs,
            scaling,
            failure,
            compared,
        })
    }

    pub(super) fn make_large(
        &self,
        description: &Description,
        mix: &Mix,
        share: f64,
    ) -> Result<Large> {
        let activity = Activity::Scaling {
            shape: mix.shape.name(),
        };
        self.cx.send(Event::Progress(activity));
        Ok(description.largest(mix, share, self.inputs.seed)?)
    }

    /// Doubles the size while that is cheap, and takes smaller steps once the time is noticeable.
    fn curve(
        &self,
        runner: &mut Runner,
        description: &Description,
        mix: &Mix,
        largest: &Measure,
        end: &CaseResult,
    ) -> Result<Vec<Point>> {
        let point = |size, result: &CaseResult| Point {
            size,
            cpu: result.cpu,
            is_stopped: result.verdict != Verdict::Ac,
        };
        let (mut curve, mut share) = (Vec::<Point>::new(), SMALLEST_SHARE);
        let is_slow = end.verdict != Verdict::Ac;
        while share < 1.0 {
            let Large { text, size } = self.make_large(description, mix, share)?;
            let size = size.map_or(0, |size| size.value);
            if curve.last().is_none_or(|last| last.size < size) && size < largest.value {
                curve.push(point(size, &self.tester.unchecked(runner, &text)?.result));
            }
            let spent = curve.last().map_or(0.0, |last| {
                (last.cpu.as_millis() - curve[0].cpu.as_millis()) / end.cpu.as_millis()
            });
            // The next would be stopped too, and show nothing new.
            if is_slow && spent > 0.4 || curve.last().is_some_and(|last| last.is_stopped) {
                break;
            }
            // One more item can double the time of a search through all the possibilities.
            let is_few = largest.value < 100;
            share = match is_slow && (is_few || spent > 0.01) {
                true if is_few => share + 1.0 / largest.value as f64,
                true => share * std::f64::consts::SQRT_2,
                false => share * 2.0,
            };
        }
        curve.push(point(largest.value, end));
        Ok(curve)
    }

    /// A count or a sum may overflow at no smaller size.
    fn try_on_debug_build(&self, runner: &mut Runner, input: &str) -> Result<Option<Trial>> {
        let debug = &self.tester.debug;
        debug.build(self.cx, runner, self.plan)?;
        if debug.is_partial() || debug.held_back().is_some() {
            return Ok(None);
        }
        let run = debug.run(Prepared::judge, runner, input)?;
        let Some(trial) = run.and_then(Trial::if_failed) else {
            return Ok(None);
        };
        if !trial.result.shows_undefined_behaviour() {
            debug.give_up(self.cx, "the debug build cannot run the largest inputs, so only smaller ones are checked for overflow");
        }
        Ok(debug.failure_in(trial, false))
    }
}
