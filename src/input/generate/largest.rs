//! Plans the largest inputs: which shapes apply, how large each size is in one, and which size
//! stands for the whole input.

use fastrand::Rng;

use super::mix::{self, Choices, Mix, Part};
use super::shape::Shape;
use crate::expr::{Expr, Var};
use crate::feasible;
use crate::rules::{Form, Kind, Node, Origin, Relation, Rules, Traits, extremes};
use crate::state::WalkState;

/// With fewer values than this to choose from, too few keys collide to matter.
const KEYS_TO_COLLIDE: i128 = 100_000;
/// A list shorter than this is not what makes a solution slow.
const LONG: i128 = 8;
/// A size this many times smaller than the main one, like the length of a word, is not scaled.
const MINOR: i128 = 20;

/// The numbers of an input at its full size, found by walking the first of each repetition.
pub struct Plan<'a> {
    pub mix: Mix,
    state: WalkState<'a>,
    /// The shapes that would change something.
    applicable: Vec<Shape>,
    parts: Vec<Choices>,
}

impl<'a> Plan<'a> {
    pub fn new(rules: &'a Rules, mix: Mix) -> Self {
        let mut plan = Self {
            mix,
            parts: Vec::new(),
            state: WalkState::new(rules),
            applicable: vec![Shape::Random],
        };
        plan.block(&rules.nodes, 1);
        if (0..rules.variables.len()).any(|it| plan.is_parameter(it)) {
            plan.applicable.push(Shape::LeastParameters);
        }
        plan
    }

    pub fn rules(&self) -> &'a Rules {
        self.state.rules
    }

    pub fn shapes(&self) -> Vec<Shape> {
        let applies = |shape: &Shape| self.applicable.contains(shape);
        Shape::WHOLE.into_iter().filter(applies).collect()
    }

    /// A mix that is like this one. `None` if nothing can have another shape.
    pub fn varied(&self, seed: u64) -> Option<Mix> {
        let mut parts = self.parts.clone();
        let mut sizes = parts.iter_mut().filter(|it| it.1 == mix::OF_SIZES);
        // Less of the only size is just a smaller input.
        if let (Some(only), None) = (sizes.next(), sizes.next()) {
            only.1 = mix::OF_THE_SIZE;
        }
        self.mix.varied(&parts, &mut Rng::with_seed(seed))
    }

    /// The number that a statement would call the input's size.
    pub fn main(&self) -> Option<Var> {
        let rules = self.state.rules;
        let tests = rules.tests().map(|(count, _)| count);
        if self.mix.shape == Shape::MostTests {
            return tests;
        }
        let greatest = |is_size| {
            let candidates = rules.variables.iter().enumerate().filter(|&(var, it)| {
                it.origin == Origin::Number
                    && it.is_size == is_size
                    && Some(var) != tests
                    && self.is_single(var)
            });
            let vars = candidates.map(|(var, _)| var).rev();
            vars.filter(|&var| {
                let bounds = &rules.variables[var].bounds;
                bounds.decimals == 0 && bounds.set.is_none()
            })
            .max_by_key(|&var| self.state.values[var])
        };
        greatest(true).or_else(|| greatest(false)).or(tests)
    }

    /// Whether a test has only one of this number.
    pub fn is_single(&self, var: Var) -> bool {
        let rules = self.state.rules;
        rules.variables[var].depth <= usize::from(rules.tests().is_some())
    }

    /// Whether it is a single number that is no size, and on which no other's range depends.
    pub fn is_parameter(&self, var: Var) -> bool {
        let variables = &self.state.rules.variables;
        let (this, mut others) = (&variables[var], variables.iter().map(|it| &it.bounds));
        this.origin == Origin::Number
            && !this.is_size
            && this.extremes.0 < this.extremes.1
            && self.is_single(var)
            && self.main() != Some(var)
            && !others.any(|it| it.low.mentions(var) || it.high.mentions(var))
    }

    /// What each number that sets the size of the input is, at a fraction of its full size.
    pub fn targets(&self, fraction: f64) -> Vec<Option<i128>> {
        let (rules, full, main) = (self.state.rules, &self.state.values, self.main());
        let tests = rules.tests().map(|(count, _)| count);
        let target = |var: Var| {
            let variable = &rules.variables[var];
            let follows_main = main.is_some_and(|main| {
                Some(main) != tests && Some(var) != tests && full[var] >= full[main] / MINOR
            });
            if variable.bounds.vary_with_position() {
                variable.is_size.then_some(i128::MAX)
            } else if fraction < 1.0 && (Some(var) == main || (variable.is_size && follows_main)) {
                Some(((full[var] as f64 * fraction).round() as i128).max(1))
            } else {
                (variable.is_size || Some(var) == main).then_some(full[var])
            }
        };
        (0..full.len()).map(target).collect()
    }

    /// `rows` is how often the block is repeated.
    fn block(&mut self, nodes: &[Node], rows: i128) {
        for (index, node) in nodes.iter().enumerate() {
            feasible::suppose_array(&mut self.state, node);
            match &node.kind {
                Kind::Number(var) => self.number(*var, &nodes[index + 1..], rows),
                Kind::Array(array) => {
                    let (low, high) = self.state.range(&array.bounds);
                    let length = self.state.evaluate(&array.length);
                    if length.saturating_mul(rows) < LONG {
                        continue;
                    }
                    if array.bounds.vary_with_position() {
                        self.by_position(array.item);
                    } else if low < high {
                        let letters = array.form.has_letters();
                        self.list(array.item, (low, high), letters, array.traits);
                    }
                    if matches!(array.form, Form::BinaryTree) {
                        self.applicable.push(Shape::Path);
                    }
                }
                Kind::Repeat(repeat) => {
                    let count = self.state.evaluate(&repeat.count).max(1);
                    if repeat.graph.is_some() {
                        self.applicable.extend([Shape::Path, Shape::Star]);
                        self.parts.push((Part::Graph, mix::OF_A_GRAPH));
                        self.parts.push((Part::Edges, mix::OF_EDGES));
                    }
                    self.state.enter(count as usize);
                    self.block(&repeat.body, count);
                    self.state.leave();
                    let ends = repeat.graph.iter().flat_map(|it| it.ends).map(Part::Values);
                    self.parts.retain(|it| !ends.clone().any(|end| it.0 == end));
                }
                Kind::Choice(options) => {
                    self.parts
                        .extend((rows > 1).then_some((Part::Kinds, mix::OF_KINDS)));
                    options.iter().for_each(|it| self.block(&it.nodes, rows));
                }
            }
        }
    }

    /// Values up to `i` are the parents in a tree.
    fn by_position(&mut self, var: Var) {
        let bounds = &self.state.rules.variables[var].bounds;
        self.parts.push((Part::Values(var), mix::OF_BOUNDED));
        if bounds.high.mentions_position() && bounds.high.variables().is_empty() {
            self.applicable.extend([Shape::Path, Shape::Star]);
        } else {
            self.applicable.push(Shape::Extremes);
        }
    }

    fn list(&mut self, var: Var, (low, high): (i128, i128), letters: bool, traits: Traits) {
        let (distinct, ordered) = (traits.distinct, traits.order.is_some());
        let collides = high - low.max(0) >= KEYS_TO_COLLIDE;
        let follows_a_list = (var.checked_sub(1))
            .is_some_and(|it| self.parts.contains(&(Part::Values(it), mix::OF_NUMBERS)));
        let shapes = [
            (Shape::AllEqual, !letters && !distinct),
            (Shape::OneLetter, letters && !distinct),
            (Shape::Sorted, !ordered),
            (Shape::Reversed, !ordered),
            (Shape::Opposed, !ordered && follows_a_list),
            (Shape::CountingUp, !distinct && !letters && high - low > 1),
            (Shape::Alternating, !distinct && !ordered),
            (Shape::Extremes, true),
            (Shape::UnorderedMapCollisions, collides),
            (Shape::DictCollisions, collides && !distinct && !ordered),
        ];
        let applicable = shapes.into_iter().filter(|&(_, applies)| applies);
        self.applicable.extend(applicable.map(|(shape, _)| shape));
        let choices = match (distinct, letters) {
            (true, _) => mix::OF_DISTINCT,
            (false, true) => mix::OF_LETTERS,
            (false, false) => mix::OF_NUMBERS,
        };
        self.parts.push((Part::Values(var), choices));
    }

    fn number(&mut self, var: Var, rest: &[Node], rows: i128) {
        let rules = self.state.rules;
        let variable = &rules.variables[var];
        let Some((low, high)) = feasible::range(&mut self.state, var) else {
            return;
        };
        let mut target = high;
        if rules.tests().is_some_and(|(count, _)| count == var) {
            let fewest = self.full_repetitions(var).max(low).min(high);
            if fewest < high {
                self.applicable = vec![Shape::OneHugeTest, Shape::MostTests];
            }
            if self.mix.shape != Shape::MostTests {
                target = fewest;
            }
        } else if variable.is_size && variable.shares_a_limit {
            self.applicable.extend([Shape::LongRows, Shape::ShortRows]);
            target = match self.mix.shape {
                Shape::LongRows => low.max(1).min(high),
                Shape::ShortRows => high,
                _ => feasible::bisect(low, high.saturating_add(1), |side| self.fits(var, side)),
            };
        } else if variable.counts_cases && self.full_repetitions(var) < high {
            self.applicable.push(Shape::LongRows);
            if self.mix.shape == Shape::LongRows {
                target = self.full_repetitions(var).max(low);
            }
        } else if !variable.is_size && low < high {
            if variable.bounds.vary_with_position() {
                self.by_position(var);
            } else if rules.is_index(&variable.bounds) || is_lower_end(rules, var) {
                self.applicable.push(Shape::Extremes);
            } else if !self.is_single(var) && rows >= LONG {
                self.list(var, (low, high), false, variable.column);
            } else if self.is_single(var) && is_below_another(rules, var) {
                self.applicable.push(Shape::Extremes);
            }
        }
        self.add_part(var, low < high);
        let value = feasible::nearest(&mut self.state, var, (low, high), target, rest);
        self.state.values[var] = value.unwrap_or(target);
    }

    /// For a number that is not yet a part.
    fn add_part(&mut self, var: Var, has_room: bool) {
        let (rules, part) = (self.state.rules, Part::Values(var));
        let (variable, is_single) = (&rules.variables[var], self.is_single(var));
        let choices = match variable.is_size {
            _ if variable.counts_cases || self.parts.iter().any(|it| it.0 == part) => return,
            // The plan has the lower end of a range at its greatest, which leaves no room here.
            false if !is_single && is_upper_end(rules, var) => mix::OF_BOUNDED,
            _ if !has_room => return,
            true => mix::OF_SIZES,
            false if is_single => mix::OF_A_NUMBER,
            false => mix::OF_INDICES,
        };
        self.parts.push((part, choices));
    }

    /// How many of the repetitions that `count` counts fit at their largest, under the sums.
    fn full_repetitions(&self, count: Var) -> i128 {
        let rules = self.state.rules;
        let depth = rules.variables[count].depth;
        let inner = rules.variables[count..]
            .iter()
            .filter(|it| it.depth == depth + 1);
        let sums = inner.flat_map(|it| &it.conditions).filter_map(|condition| {
            let each = extremes(&rules.variables, &condition.left).1.max(1);
            condition
                .sum
                .map(|_| extremes(&rules.variables, &condition.right).1 / each)
        });
        sums.min().unwrap_or(i128::MAX).max(1)
    }

    /// Whether `var` and the later sizes that share a limit with it can all be about `side`.
    fn fits(&mut self, var: Var, side: i128) -> bool {
        let variables = &self.state.rules.variables;
        let conditions = variables.iter().flat_map(|it| &it.conditions);
        conditions
            .filter(|it| matches!(it.relation, Relation::AtMost | Relation::Less))
            .filter(|it| it.rule.is_some() && it.left.mentions(var))
            .all(|condition| {
                let mentioned = [condition.left.variables(), condition.right.variables()];
                for later in mentioned.concat().into_iter().filter(|&it| it >= var) {
                    let (low, high) = self.state.range(&variables[later].bounds);
                    self.state.values[later] = side.min(high).max(low);
                }
                let (left, right) = self.state.projected_sides(condition);
                condition.relation.holds(left, right)
            })
    }
}

/// Whether this is the `l` of a range `l r`, which is widest when it is least.
pub fn is_lower_end(rules: &Rules, var: Var) -> bool {
    let this = Expr::Variable(var);
    rules.variables[var + 1..].iter().any(|later| {
        later.bounds.low.mentions(var)
            || later.conditions.iter().any(|it| match it.relation {
                Relation::Less | Relation::AtMost => it.left == this,
                Relation::Greater | Relation::AtLeast => it.right == this,
                Relation::Equal | Relation::Unequal => false,
            })
    })
}

/// Whether this is the `r` of a range `l r`.
pub fn is_upper_end(rules: &Rules, var: Var) -> bool {
    !rules.variables[var].bounds.low.variables().is_empty()
}

/// Whether its upper bound is another number of the input, and no size.
pub fn is_below_another(rules: &Rules, var: Var) -> bool {
    let mut others = rules.variables[var].bounds.high.variables().into_iter();
    others.any(|it| !rules.variables[it].is_size)
}
