//! Tries the largest inputs, in the shapes that hurt, and measures how time grows.
//!
//! They run one at a time, since their times are the point.

use anyhow::Result;

use super::probe::{Probe, Tried};
use crate::event::{Activity, Event};
use crate::input::{Description, Large, Measure, Shape};
use crate::judge::Runner;
use crate::ops::Context;
use crate::results::CaseResult;
use crate::scaling::{self, Point, Scaling};
use crate::verdict::Verdict;

/// The curve starts at this share of the largest size.
const SMALLEST_SHARE: f64 = 1.0 / 1024.0;

pub struct Largest<'a> {
    pub cx: Context<'a>,
    pub probe: &'a Probe,
    pub description: &'a Description,
    /// Some of the description's bounds are guesses.
    pub is_guessed: bool,
    pub seed: u64,
}

pub struct Found {
    pub scaling: Scaling,
    pub failure: Option<Tried>,
    /// The largest input whose output was checked.
    pub compared: Option<String>,
    /// It failed at a size that is only a guess, which does not count.
    pub is_excused: bool,
}

impl Largest<'_> {
    pub fn run(&self, runner: &mut Runner) -> Result<Found> {
        let (limits, is_guessed) = (self.probe.solution.limits(), self.is_guessed);
        let (mut runs, mut failure, mut compared) = (Vec::new(), None, None);
        let mut asks_reference = true;
        for shape in self.description.shapes() {
            let Large { text, size } = self.make(shape, 1.0)?;
            let mut tried = self.probe.try_large(runner, &text, asks_reference)?;
            // A reference that is too slow for one would only hold up the rest.
            asks_reference &= tried.is_checked;
            if tried.is_checked {
                compared = Some(text);
            }
            runs.push((shape, size, tried.result.clone()));
            if tried.result.verdict != Verdict::Ac {
                tried.shape = Some(shape);
                failure = Some(tried);
                break;
            }
        }
        let last = runs.last().filter(|_| failure.is_some());
        let slowest = runs.iter().max_by_key(|(.., result)| result.cpu);
        let (shape, size, worst) = last.or(slowest).expect("there is always a shape");
        let is_slow = worst.verdict == Verdict::Tle && worst.cpu > limits.time;
        let curve = match size {
            Some(size) if is_slow || failure.is_none() && self.probe.is_alone => {
                self.curve(runner, *shape, size, worst)?
            }
            _ => Vec::new(),
        };
        if failure.is_none() {
            failure = self.on_debug_build(runner)?;
        }
        let excused = failure.take_if(|it| is_guessed && it.result.verdict != Verdict::Wa);
        if let Some(ignored) = &excused {
            self.cx.notice(format!("it ends with {} on the largest input, which is no failure while the bounds are guesses, so later inputs are kept smaller", ignored.result.verdict));
        }
        let scaling = Scaling {
            shapes: runs.iter().map(|(shape, ..)| shape.name()).collect(),
            worst_shape: shape.name(),
            size: size.as_ref().map(Measure::to_string),
            is_guessed,
            cpu: worst.cpu,
            memory: runs
                .iter()
                .map(|(.., it)| it.memory)
                .max()
                .unwrap_or_default(),
            time_limit: limits.time,
            memory_limit: limits.memory,
            growth: size.as_ref().and_then(|size| scaling::growth(&curve, size)),
            curve,
        };
        Ok(Found {
            scaling,
            failure,
            compared,
            is_excused: excused.is_some(),
        })
    }

    fn make(&self, shape: Shape, share: f64) -> Result<Large> {
        self.cx.send(Event::Progress(Activity::Scaling {
            shape: shape.name(),
        }));
        Ok(self.description.largest(shape, share, self.seed)?)
    }

    /// Doubles the size while that is cheap, and takes smaller steps once the time tells.
    fn curve(
        &self,
        runner: &mut Runner,
        shape: Shape,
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
            let Large { text, size } = self.make(shape, share)?;
            let size = size.map_or(0, |size| size.value);
            if curve.last().is_none_or(|last| last.size < size) && size < largest.value {
                curve.push(point(size, &self.probe.unchecked(runner, &text)?.result));
            }
            let spent = curve.last().map_or(0.0, |last| {
                (last.cpu.as_millis() - curve[0].cpu.as_millis()) / end.cpu.as_millis()
            });
            // The next would be stopped too, and tell nothing new.
            if is_slow && (spent > 0.4 || curve.last().is_some_and(|last| last.is_stopped)) {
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
    fn on_debug_build(&self, runner: &mut Runner) -> Result<Option<Tried>> {
        let shapes = self.description.shapes().into_iter().enumerate();
        let telling = shapes.filter(|&(index, shape)| {
            index == 0 || matches!(shape, Shape::AllEqual | Shape::Reversed | Shape::Path)
        });
        for (_, shape) in telling.filter(|_| self.probe.debug.is_some()) {
            let tried = self
                .probe
                .on_debug_build(runner, &self.make(shape, 1.0)?.text)?;
            if tried.is_undefined_behaviour() {
                return Ok(Some(Tried {
                    shape: Some(shape),
                    ..tried
                }));
            } else if tried.result.verdict != Verdict::Ac {
                self.cx.notice("the debug build cannot take the largest inputs, so only smaller ones are checked for overflow");
                break;
            }
        }
        Ok(None)
    }
}
