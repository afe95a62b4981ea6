//! Chooses the values of a largest input, as its plan and its shape ask.

use super::Generator;
use super::Interval;
use super::largest::{Plan, is_lower_end};
use super::shape::{List, Shape};
use crate::expr::Var;

pub struct Shaped {
    pub shape: Shape,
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
    /// The only one in its test.
    Single,
    /// One of a column, whose values are made together and wait here, last first.
    Column(Vec<i128>),
}

impl Shaped {
    pub fn new(plan: &Plan<'_>, fraction: f64) -> Self {
        let rules = plan.rules();
        let role = |(var, target): (Var, Option<i128>)| {
            let (is_lower_end, is_single) = (is_lower_end(rules, var), plan.is_single(var));
            let bounds = &rules.variables[var].bounds;
            let is_upper_end = !bounds.low.variables().is_empty();
            match target {
                Some(target) => Role::Planned(target),
                None if plan.shape == Shape::LeastParameters && plan.is_parameter(var) => {
                    Role::Planned(i128::MIN)
                }
                None if is_lower_end || is_upper_end || rules.is_index(bounds) => Role::Index {
                    is_lower_end,
                    is_single,
                },
                None if is_single => Role::Single,
                None => Role::Column(Vec::new()),
            }
        };
        let targets = plan.targets(fraction).into_iter().enumerate();
        Self {
            shape: plan.shape,
            roles: targets.map(role).collect(),
        }
    }
}

impl Generator<'_> {
    /// What a number should be, or `None` if any will do.
    pub(super) fn shaped_number(&mut self, var: Var, range: Interval) -> Option<i128> {
        let (shaped, (low, high)) = (self.shaped.as_mut()?, range);
        let (shape, variable) = (shaped.shape, &self.state.rules.variables[var]);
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
            Role::Single => high,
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
        match self.shaped.as_ref()?.shape {
            Shape::Path | Shape::Extremes => Some(high),
            Shape::Star => Some(low),
            _ => None,
        }
    }
}
