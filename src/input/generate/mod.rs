//! Generates valid inputs.
//!
//! This walks the rules. `sampler` decides what the values look like, `feasible` keeps each number where
//! the rest of the input can still be completed, `repeat` makes repeated lines and `edges` graphs. For the largest inputs,
//! `largest` plans the sizes and `shaped` chooses the values, as a `mix` of shapes asks. `vary` starts from a sample instead.

mod array;
mod collide;
mod echo;
mod edges;
mod largest;
mod mix;
mod pattern;
mod repeat;
mod sampler;
mod shape;
mod shaped;
mod vary;

use fastrand::Rng;

use super::expr::{Expr, Var};
use super::read::Guesses;
use super::rules::{Alternative, Kind, MAX_VALUES, Node, Rules, Set, Value};
use super::state::WalkState;
use super::{GenerateError, Size, feasible, prime, read, repair, write};

use array::Drawn;
pub use largest::Plan;
pub use mix::Mix;
use mix::Part;
use sampler::{Sampler, TINY, width};
pub use shape::Shape;
use shaped::Shaped;

/// The least and the most.
type Interval = (i128, i128);

/// Looking ahead is not exact, so an attempt can reach a dead end.
const ATTEMPTS: u32 = 40;
/// Up to this many possible inputs, seeds in a row go through them all.
const FEW_INPUTS: i128 = 256;
/// One input in so many is a changed sample.
const VARIED: u8 = 5;
const LEAST_FRACTION: f64 = 1e-6;

type Result<T> = std::result::Result<T, GenerateError>;

pub fn generate(rules: &Rules, samples: &[Vec<Value>], seed: u64, size: Size) -> Result<String> {
    let mut rng = Rng::with_seed(seed);
    if matches!(size, Size::UpTo(scale) if scale > TINY) {
        let text = in_turn(rules, seed).or_else(|| {
            let sample = rng.choice(samples).filter(|_| rng.u8(..VARIED) == 0)?;
            (0..ATTEMPTS / 4).find_map(|_| vary::vary(rules, sample, &mut rng))
        });
        if let Some(text) = text {
            return Ok(text);
        }
    }
    let mut result = attempt(rules, Sampler::new(rng.fork(), size), None);
    for retry in 1..ATTEMPTS {
        if result.is_ok() {
            break;
        }
        let size = match size {
            Size::Smallest => Size::UpTo(retry.into()),
            _ if retry < ATTEMPTS / 8 => size,
            Size::Largest => Size::UpTo(1 << 16_u32.saturating_sub(retry / 2)),
            Size::SmallValues(_) => Size::SmallValues((ATTEMPTS - retry).into()),
            Size::UpTo(_) | Size::Edge => Size::UpTo((ATTEMPTS - retry).into()),
        };
        result = attempt(rules, Sampler::new(rng.fork(), size), None);
    }
    result
}

/// The input whose turn it is, if an input is only numbers in short ranges, and that one is valid.
fn in_turn(rules: &Rules, seed: u64) -> Option<String> {
    let range = |node: &Node| match node.kind {
        Kind::Number(var) => Some(rules.variables[var].extremes).filter(|it| it.0 <= it.1),
        _ => None,
    };
    let ranges: Vec<Interval> = rules.nodes.iter().map(range).collect::<Option<_>>()?;
    let widths = ranges
        .iter()
        .map(|it| it.1.saturating_sub(it.0).saturating_add(1));
    let inputs = widths.fold(1, i128::saturating_mul);
    // With a prime, a caller that skips every fifth seed still misses nothing.
    let mut turn = i128::from(seed) % prime::first(inputs.max(7), FEW_INPUTS + 1)?;
    let values = ranges.into_iter().map(|range| {
        let value = range.0 + turn % width(range);
        turn /= width(range);
        Value::Number(value)
    });
    let text = write::write(rules, &Vec::from_iter(values));
    let is_valid = read::validate(rules, text.as_bytes(), Guesses::Hold).is_ok();
    is_valid.then_some(text)
}

/// A plan can ask for more than exists, such as more distinct words than there are. Then the input
/// is made smaller until it can be met.
pub fn largest(plan: &Plan<'_>, mut fraction: f64, seed: u64) -> Result<String> {
    let mut rng = Rng::with_seed(seed);
    loop {
        let sampler = Sampler::shaped(rng.fork(), plan.mix.shape);
        match attempt(plan.rules(), sampler, Some(Shaped::new(plan, fraction))) {
            Err(_) if fraction > LEAST_FRACTION => fraction /= 2.0,
            // What is too large is no size that the plan scales.
            Err(_) => return generate(plan.rules(), &[], seed, Size::Largest),
            result => return result,
        }
    }
}

fn attempt(rules: &Rules, sampler: Sampler, shaped: Option<Shaped>) -> Result<String> {
    let mut generator = Generator {
        state: WalkState::new(rules),
        sampler,
        shaped,
        columns: vec![Drawn::default(); rules.variables.len()],
        room: 2 * MAX_VALUES as usize,
    };
    let text = write::write(rules, &generator.block(&rules.nodes)?);
    match read::validate(rules, text.as_bytes(), Guesses::Hold) {
        Ok(()) => Ok(text),
        Err(violation) => Err(GenerateError {
            problem: violation.problem,
            rule: violation.rule,
        }),
    }
}

fn dead_end(node: &Node, problem: impl Into<String>) -> GenerateError {
    GenerateError {
        problem: problem.into(),
        rule: node.rule.clone(),
    }
}

struct Generator<'a> {
    state: WalkState<'a>,
    sampler: Sampler,
    shaped: Option<Shaped>,
    /// By their variables, the columns that have traits.
    columns: Vec<Drawn>,
    /// How many more rows and items may be made, in case the parser's estimate was too low.
    room: usize,
}

impl Generator<'_> {
    fn block(&mut self, nodes: &[Node]) -> Result<Vec<Value>> {
        self.finish_block(nodes, Vec::with_capacity(nodes.len()), &[])
    }

    /// Adds to the first `values` of a block. What is `planned` for a place is taken if it can be.
    fn finish_block(
        &mut self,
        nodes: &[Node],
        mut values: Vec<Value>,
        planned: &[(usize, i128)],
    ) -> Result<Vec<Value>> {
        for (index, node) in nodes.iter().enumerate().skip(values.len()) {
            let rest = &nodes[index + 1..];
            let planned = planned.iter().find(|it| it.0 == index).map(|it| it.1);
            let mut value = match (&node.kind, planned) {
                (Kind::Number(var), _) => self.number(node, *var, planned, rest)?,
                (Kind::Array(_), Some(letter)) => Value::list(vec![letter]),
                (Kind::Array(array), None) => self.array(node, array)?,
                (Kind::Repeat(repeat), _) => self.repeat(node, repeat, rest)?,
                (Kind::Choice(options), _) => self.choice(options, planned)?,
            };
            repair::totals(
                &mut self.state,
                node,
                &mut value,
                rest,
                &mut self.sampler.rng,
            );
            repair::square(node, &mut value);
            self.state.remember(node, &value);
            for (total, _) in self.state.rules.totals_of(node) {
                self.state.commit(total);
            }
            values.push(value);
        }
        Ok(values)
    }

    fn choice(&mut self, options: &[Alternative], planned: Option<i128>) -> Result<Value> {
        let start = (planned.map(|it| it as usize))
            .or_else(|| self.shaped_kind(options.len()))
            .unwrap_or_else(|| self.sampler.kind(options.len()));
        let chosen = (start..options.len()).chain(0..start).find(|&option| {
            self.state.barring(&options[option]).is_none()
                && feasible::can_complete(&mut self.state, &options[option].nodes)
        });
        let chosen = chosen.unwrap_or(start);
        let values = self.block(&options[chosen].nodes)?;
        self.state.count_call(&options[chosen]);
        Ok(Value::Choice(chosen, values))
    }

    fn number(
        &mut self,
        node: &Node,
        var: Var,
        planned: Option<i128>,
        rest: &[Node],
    ) -> Result<Value> {
        let rules = self.state.rules;
        let variable = &rules.variables[var];
        self.turn_to(Part::Values(var));
        let no_value = || {
            let name = if node.name.is_empty() {
                "the length"
            } else {
                &node.name
            };
            dead_end(node, format!("no value of {name} fits the rules"))
        };
        let range = feasible::range(&mut self.state, var).ok_or_else(no_value)?;
        let planned = (planned.map(|it| it.clamp(range.0, range.1)))
            .or_else(|| self.next_in_column(var, range))
            .or_else(|| self.drifting(var, range));
        let target = if let Some(target) = planned.or_else(|| self.shaped_number(var, range)) {
            target
        } else if variable.is_size {
            let shares_limit =
                variable.shares_a_limit || (variable.counts_cases && !rules.sum_depths.is_empty());
            self.sampler
                .size(range, variable.counts_cases, shares_limit)
        } else if let Some(set) = variable
            .bounds
            .set
            .as_ref()
            .filter(|_| !self.sampler.is_smallest())
        {
            let place = self.sampler.between(0, set.size() - 1);
            match set {
                Set::Numbers(members) => members[place as usize],
                Set::Words(_) => place,
            }
        } else {
            self.sampler
                .number(range, variable.bounds.decimals, variable.depth > 0)
        };
        let value =
            feasible::nearest(&mut self.state, var, range, target, rest).ok_or_else(no_value)?;
        self.state.values[var] = value;
        self.state.commit(var);
        Ok(Value::Number(value))
    }

    fn length(&mut self, node: &Node, length: &Expr) -> Result<usize> {
        let length = self.state.evaluate(length);
        let fitting = usize::try_from(length)
            .ok()
            .filter(|&length| length <= self.room);
        let length = fitting
            .ok_or_else(|| dead_end(node, format!("there is no room for a length of {length}")))?;
        self.room -= length;
        Ok(length)
    }
}
