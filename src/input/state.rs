//! What is known part-way through an input: the numbers so far, the running sums, and the position
//! in each enclosing repetition. Reading, generating and shrinking all walk the rules with one.

use std::rc::Rc;

use super::expr::{Expr, Var};
use super::rules::{
    Alternative, Bounds, Condition, GREATEST, Graph, Kind, LEAST, Node, Origin, Path, Rules, Value,
};

#[derive(Clone)]
pub struct WalkState<'a> {
    pub rules: &'a Rules,
    pub values: Vec<i128>,
    /// The items of the arrays that are indexed, by their variables.
    arrays: Vec<Rc<[i128]>>,
    /// Whether what is marked as a guess has to hold.
    pub holds_guesses: bool,
    /// How many arrays and repetitions have been started.
    entered: usize,
    totals: Vec<i128>,
    loops: Vec<Loop>,
    histories: Vec<History>,
}

/// What is kept of a variable for `previous`.
#[derive(Clone)]
struct History {
    of: Var,
    previous: Var,
    latest: Option<i128>,
    has_previous: bool,
}

#[derive(Clone)]
struct Loop {
    id: usize,
    position: i128,
    count: i128,
}

impl<'a> WalkState<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let history = |previous: Var| match rules.variables[previous].origin {
            Origin::Previous(of) => Some(History {
                of,
                previous,
                latest: None,
                has_previous: false,
            }),
            _ => None,
        };
        Self {
            histories: (0..rules.variables.len()).filter_map(history).collect(),
            rules,
            values: vec![0; rules.variables.len()],
            arrays: vec![Rc::default(); rules.variables.len()],
            holds_guesses: true,
            entered: 0,
            totals: vec![0; rules.sum_depths.len()],
            loops: Vec::new(),
        }
    }

    fn exact(&self, expr: &Expr) -> i128 {
        let row = self.loops.iter().nth_back(1).map_or(1, |it| it.position);
        expr.evaluate(&self.values, &self.arrays, (row, self.position()))
    }

    pub fn position(&self) -> i128 {
        self.loops.last().map_or(1, |innermost| innermost.position)
    }

    /// Counting the current one.
    pub fn positions_left(&self) -> i128 {
        self.loops.last().map_or(1, |it| it.count - it.position + 1)
    }

    pub fn evaluate(&self, expr: &Expr) -> i128 {
        self.exact(expr).clamp(LEAST, GREATEST)
    }

    pub fn range(&self, bounds: &Bounds) -> (i128, i128) {
        (self.evaluate(&bounds.low), self.evaluate(&bounds.high))
    }

    pub fn path(&self, graph: &Graph) -> Option<Path<i128>> {
        graph.path.as_ref().map(|path| Path {
            from: self.evaluate(&path.from),
            to: path.to.as_ref().map(|it| self.evaluate(it)),
        })
    }

    /// Like `range`, but open at an end that is a guess and need not hold.
    pub fn allowed(&self, bounds: &Bounds) -> (i128, i128) {
        let (low, high) = self.range(bounds);
        let [open_below, open_above] = bounds.guessed.map(|it| !self.holds(it));
        (
            if open_below { LEAST } else { low },
            if open_above { GREATEST } else { high },
        )
    }

    /// Whether a rule has to hold, given whether it is a guess.
    pub fn holds(&self, is_guess: bool) -> bool {
        self.holds_guesses || !is_guess
    }

    /// Tells the innermost repetition from every other, and from itself in another test.
    pub fn repetition(&self) -> usize {
        self.loops.last().map_or(0, |innermost| innermost.id)
    }

    pub fn outermost_position(&self) -> Option<i128> {
        self.loops.first().map(|outermost| outermost.position)
    }

    /// Goes to an entry of the innermost array, by its index from 0.
    pub fn seek(&mut self, index: usize) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.position = index as i128 + 1;
        }
    }

    /// Notes the items of a finished array, its sum and its counts, for later rules.
    pub fn remember(&mut self, node: &Node, value: &Value) {
        if let Some(item) = node.item.filter(|&it| self.rules.variables[it].is_indexed) {
            self.arrays[item] = value.all_items().into();
        }
        for (total, kind) in self.rules.totals_of(node) {
            self.values[total] = value.total(kind);
        }
        let rules = self.rules;
        for column in rules.totalled(node) {
            self.remember(&column.array, &column.gather(value));
        }
    }

    /// Says what `previous` means for a variable. The first value has none.
    pub fn set_previous(&mut self, var: Var, value: Option<i128>) {
        if let Some(history) = self.histories.iter_mut().find(|it| it.of == var) {
            history.has_previous = value.is_some();
            self.values[history.previous] = value.unwrap_or(0);
        }
    }

    /// Whether a condition speaks of a previous value where there is none.
    pub fn waives(&self, condition: &Condition) -> bool {
        let is_missing = |it: &History| !it.has_previous && condition.mentions(it.previous);
        self.histories.iter().any(is_missing)
    }

    /// Takes every item of an array that is still to come to have this value.
    pub fn suppose(&mut self, item: Var, value: i128) {
        (self.arrays[item], self.values[item]) = (Rc::default(), value);
    }

    /// The first guard that keeps an alternative from being chosen here.
    pub fn barring<'c>(&self, alternative: &'c Alternative) -> Option<&'c Condition> {
        alternative.guards.iter().find(|guard| !self.meets(guard))
    }

    pub fn meets(&self, condition: &Condition) -> bool {
        let (left, right) = self.sides(condition);
        condition.relation.holds(left, right)
            || !self.holds(condition.guessed)
            || self.waives(condition)
    }

    pub fn count_call(&mut self, alternative: &Alternative) {
        if let Some(counter) = alternative.counter {
            self.values[counter] += 1;
        }
    }

    /// Starts an array or a repetition, at its first position.
    pub fn enter(&mut self, count: usize) {
        for (total, &depth) in self.totals.iter_mut().zip(&self.rules.sum_depths) {
            if depth == self.loops.len() {
                *total = 0;
            }
        }
        for history in &mut self.histories {
            if self.rules.variables[history.of].depth > self.loops.len() {
                (history.latest, history.has_previous) = (None, false);
            }
        }
        self.entered += 1;
        self.loops.push(Loop {
            id: self.entered,
            position: 1,
            count: count as i128,
        });
    }

    pub fn advance(&mut self) {
        if let Some(innermost) = self.loops.last_mut() {
            innermost.position += 1;
        }
        for history in &mut self.histories {
            if self.rules.variables[history.of].depth == self.loops.len()
                && let Some(latest) = history.latest
            {
                (self.values[history.previous], history.has_previous) = (latest, true);
            }
        }
    }

    pub fn leave(&mut self) {
        self.loops.pop();
    }

    /// Both sides of a condition; for a sum, the left is the total including the current value.
    pub fn sides(&self, condition: &Condition) -> (i128, i128) {
        let earlier = condition.sum.map_or(0, |sum| self.totals[sum]);
        (
            earlier.saturating_add(self.exact(&condition.left)),
            self.exact(&condition.right),
        )
    }

    /// Like `sides`, but supposing that every repetition still to come adds as much to a sum as
    /// this one. Keeping to that leaves room for them all.
    pub fn projected_sides(&self, condition: &Condition) -> (i128, i128) {
        let Some(sum) = condition.sum else {
            return self.sides(condition);
        };
        let loops = self.loops.iter().skip(self.rules.sum_depths[sum]);
        let to_come = loops.fold(self.exact(&condition.left), |total, each| {
            total.saturating_mul(each.count - each.position + 1)
        });
        (
            self.totals[sum].saturating_add(to_come),
            self.exact(&condition.right),
        )
    }

    /// Takes the variable's current value as final: for the sums it is part of, and for `previous`.
    pub fn commit(&mut self, var: Var) {
        if let Some(history) = self.histories.iter_mut().find(|it| it.of == var) {
            history.latest = Some(self.values[var]);
        }
        for condition in &self.rules.variables[var].conditions {
            if let Some(sum) = condition.sum {
                self.totals[sum] = self.sides(condition).0;
            }
        }
    }

    /// Brings the numbers of a finished block up to date: a count can be learnt after its place.
    pub fn write_back(&self, nodes: &[Node], values: &mut [Value]) {
        for (node, value) in nodes.iter().zip(values) {
            if let Kind::Number(var) = node.kind {
                *value = Value::Number(self.values[var]);
            }
        }
    }
}
