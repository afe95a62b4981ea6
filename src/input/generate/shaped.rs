//! Chooses the values of a largest input, as its plan and its shape ask.

use super::Generator;
use super::Interval;
use super::largest::{Plan, is_below_another, is_lower_end, is_upper_end};
use super::mix::{Mix, Part};
use super::shape::{List, Shape};
use crate::expr::Var;

pub struct Shaped {
    pub mix: Mix,
    roles: Vec<Role>,
}

/// How a number is chosen.
enum Role {
    Planned(i128),
    /// An index, or one end of a range.
    Index {
        is_lower_end: bool,
        is_single: bool,
    },
    /// The shape gives its value, in the range that it has on each line.
    Shaped(Shape),
    /// One of a column, whose values are made together and wait here, last first.
    Column(Vec<i128>),
}

impl Shaped {
    pub fn new(plan: &Plan<'_>, fraction: f64) -> Self {
        let rules = plan.rules();
        let role = |(var, target): (Var, Option<i128>)| {
            let (is_lower_end, is_single) = (is_lower_end(rules, var), plan.is_single(var));
            let bounds = &rules.variables[var].bounds;
            let is_upper_end = is_upper_end(rules, var);
            let exception = plan.mix.exception(Part::Values(var));
            match (target, exception) {
                (Some(target), _) => {
                    let value = exception.and_then(|it| it.value((target.min(1), target)));
                    Role::Planned(value.unwrap_or(target))
                }
                (_, Some(shape)) if is_single || is_upper_end => Role::Shaped(shape),
                (_, Some(_)) => Role::Column(Vec::new()),
                _ if plan.mix.shape == Shape::LeastParameters && plan.is_parameter(var) => {
                    Role::Shaped(Shape::Least)
                }
                _ if is_lower_end || is_upper_end || rules.is_index(bounds) => Role::Index {
                    is_lower_end,
                    is_single,
                },
                // A target that is almost the start leaves nothing to do.
                _ if is_single
                    && is_below_another(rules, var)
                    && plan.mix.shape != Shape::Extremes =>
                {
                    Role::Shaped(Shape::Half)
                }
                _ if is_single => Role::Shaped(Shape::Greatest),
                _ => Role::Column(Vec::new()),
            }
        };
        let targets = plan.targets(fraction).into_iter().enumerate();
        Self {
            mix: plan.mix.clone(),
            roles: targets.map(role).collect(),
        }
    }
}

impl Generator<'_> {
    /// Says which part comes next.
    pub(super) fn turn_to(&mut self, part: Part) {
        self.sampler.shape = self.shaped.as_ref().map(|it| it.mix.shape_of(part));
        if let Part::Values(var) = part {
            self.sampler.turn_to(var);
        }
    }

    pub(super) fn exception(&self, part: Part) -> Option<Shape> {
        self.shaped.as_ref()?.mix.exception(part)
    }

    /// Which of so many kinds this line is, if all lines of a kind come together.
    pub(super) fn shaped_kind(&self, kinds: usize) -> Option<usize> {
        let is_reversed = self.exception(Part::Kinds)? == Shape::Reversed;
        let (before, left) = (self.state.position() - 1, self.state.positions_left());
        let kind = (before * kinds as i128 / (before + left)) as usize;
        Some(if is_reversed { kinds - 1 - kind } else { kind })
    }

    /// What a number should be, or `None` if any will do.
    pub(super) fn shaped_number(&mut self, var: Var, range: Interval) -> Option<i128> {
        let (shaped, (low, high)) = (self.shaped.as_mut()?, range);
        let (shape, variable) = (self.sampler.shape?, &self.state.rules.variables[var]);
        let value = match &mut shaped.roles[var] {
            Role::Planned(target) => *target,
            _ if self.sampler.is_diversified() => return None,
            _ if variable.bounds.vary_with_position() => return self.shaped_by_position(range),
            Role::Index { is_lower_end, .. } if shape == Shape::Extremes => {
                if *is_lower_end {
                    low
                } else {
                    high
                }
            }
            // A window of `k` in `n` items is the most work at half of them.
            Role::Index { is_single, .. } => is_single.then(|| low.midpoint(high))?,
            Role::Shaped(shape) => shape.value(range)?,
            Role::Column(waiting) => {
                if self.state.position() == 1 || waiting.is_empty() {
                    let rows = self.state.positions_left();
                    *waiting = (0..rows).map(|_| self.sampler.between(low, high)).collect();
                    let list = List {
                        range,
                        letters: false,
                        distinct: false,
                    };
                    shape.arrange(&mut self.sampler.rng, waiting, list);
                    waiting.reverse();
                }
                waiting.pop()?
            }
        };
        Some(value.clamp(low, high))
    }

    /// A value whose bounds use `i`, as a vertex's parent does.
    pub(super) fn shaped_by_position(&self, (low, high): Interval) -> Option<i128> {
        match self.sampler.shape? {
            Shape::Path | Shape::Extremes => Some(high),
            Shape::Star => Some(low),
            shape => shape.value((low, high)),
        }
    }
}
