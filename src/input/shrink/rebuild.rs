//! Carries an edit through an input: lengths follow their counts, values stay within their bounds,
//! and vertices and indices are renumbered.
//!
//! This is a best effort; the shrinker validates what comes out.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use crate::expr::{Expr, Var};
use crate::graph::identity;
use crate::read::Guesses;
use crate::rules::{
    Array, Bounds, Graph, Kind, Node, Repeat, Rules, Set, Structure, Value, edge_of, simplest,
};
use crate::state::WalkState;
use crate::{prime, repair};

/// One number or letter. The shrinker sees an input as a flat list of these, in reading order.
#[derive(Clone, Copy)]
pub struct Cell {
    pub value: i128,
    pub simplest: i128,
    pub greatest: i128,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Size,
    /// A vertex or an index: its upper bound is a size.
    Label,
    Number,
    Letter,
}

/// Lowers a size by `count`, removing that many items, from `at` on, wherever it is the length.
#[derive(Clone, Copy)]
pub struct Cut {
    pub cell: usize,
    pub at: i128,
    pub count: i128,
    pub repair: Repair,
}

/// What a cut does to the values that remain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    /// Labels keep pointing at the same entries, and a vertex merges into a neighbour.
    Renumber,
    /// Labels keep their values where they can, and a vertex takes its edges with it.
    Keep,
    /// Numbers go to their upper bounds, so that a sum still overflows with fewer terms.
    Raise,
}

/// The input after the cut, if any, with its cells; `None` if something would have to grow.
pub fn rebuild(
    rules: &Rules,
    guesses: Guesses,
    values: Vec<Value>,
    cut: Option<Cut>,
) -> Option<(Vec<Value>, Vec<Cell>)> {
    let mut rebuilder = Rebuilder {
        state: WalkState::new(rules),
        cells: Vec::new(),
        cut,
        active: None,
    };
    rebuilder.state.holds_guesses = guesses == Guesses::Hold;
    let values = rebuilder.block(&rules.nodes, values)?;
    Some((values, rebuilder.cells))
}

/// Calls `visit` on each cell's value, in order.
pub fn for_each_cell(values: &mut [Value], visit: &mut impl FnMut(&mut i128)) {
    for value in values {
        match value {
            Value::Number(number) => visit(number),
            Value::Array { items, .. } => items.iter_mut().for_each(&mut *visit),
            Value::Rows(rows) => rows.iter_mut().for_each(|row| for_each_cell(row, visit)),
            Value::Choice(_, values) => for_each_cell(values, visit),
        }
    }
}

struct Rebuilder<'a> {
    state: WalkState<'a>,
    cells: Vec<Cell>,
    cut: Option<Cut>,
    /// The cut and its variable, from that variable to the end of its block.
    active: Option<(Var, Cut)>,
}

impl Cut {
    /// The new label for `label`, where the first is `first`. Removed ones join the one before.
    fn renumber(self, label: i128, first: i128) -> i128 {
        let removed_below = label
            .saturating_sub(first)
            .saturating_sub(self.at)
            .saturating_add(1);
        label.saturating_sub(removed_below.clamp(0, self.count))
    }
}

impl Rebuilder<'_> {
    fn block(&mut self, nodes: &[Node], old: Vec<Value>) -> Option<Vec<Value>> {
        let outer = self.active;
        let mut values = Vec::with_capacity(nodes.len());
        for (node, value) in nodes.iter().zip(old) {
            let first_cell = self.cells.len();
            let mut value = match (&node.kind, value) {
                (Kind::Number(var), Value::Number(number)) => self.number(*var, number),
                (Kind::Array(array), Value::Array { items, depths }) => {
                    self.array(node, array, items, depths)?
                }
                (Kind::Repeat(repeat), Value::Rows(rows)) => self.repeat(repeat, rows)?,
                (Kind::Choice(options), Value::Choice(chosen, values)) => {
                    let values = self.block(&options[chosen].nodes, values)?;
                    self.state.count_call(&options[chosen]);
                    Value::Choice(chosen, values)
                }
                _ => unreachable!("values are shaped like their rules"),
            };
            let rules = self.state.rules;
            for column in rules.totalled(node) {
                let mut items = column.gather(&value);
                self.repair_totals(&column.array, &mut items);
                column.scatter(items.items(), &mut value);
                self.update_cells(&mut value, first_cell);
            }
            if node.array().is_some() {
                if self.state.holds(node.guessed) {
                    repair::square(node, &mut value);
                }
                self.repair_totals(node, &mut value);
                self.update_cells(&mut value, first_cell);
            }
            values.push(value);
        }
        self.active = outer;
        self.state.write_back(nodes, &mut values);
        Some(values)
    }

    /// Restores what an edit broke of an array's sum and counts.
    fn repair_totals(&mut self, node: &Node, value: &mut Value) {
        let rules = self.state.rules;
        self.state.remember(node, value);
        let mut conditions = rules
            .totals_of(node)
            .flat_map(|(it, _)| &rules.variables[it].conditions);
        if conditions.any(|it| it.sum.is_none() && !self.state.meets(it)) {
            // The same edit must give the same input.
            let mut rng = fastrand::Rng::with_seed(0);
            repair::totals(&mut self.state, node, value, &[], &mut rng);
            self.state.remember(node, value);
        }
    }

    /// After a repair of a value whose cells start at `first`.
    fn update_cells(&mut self, value: &mut Value, first: usize) {
        let mut cells = self.cells[first..].iter_mut();
        for_each_cell(std::slice::from_mut(value), &mut |value| {
            cells
                .next()
                .into_iter()
                .for_each(|cell| cell.value = *value);
        });
    }

    fn role(&self, bounds: &Bounds) -> Role {
        if matches!(bounds.set, Some(Set::Words(_))) {
            return Role::Letter;
        }
        let is_label = self.state.rules.is_index(bounds);
        if is_label { Role::Label } else { Role::Number }
    }

    /// Records a cell, repaired after the cut and moved into its bounds.
    fn cell(&mut self, mut value: i128, bounds: &Bounds, role: Role) -> i128 {
        let (low, high) = self.state.range(bounds);
        if let Some((var, cut)) = self.active {
            match (cut.repair, role) {
                (Repair::Renumber, Role::Label)
                    if bounds.high.mentions(var) || bounds.high.mentions_position() =>
                {
                    // `r in l..n` counts from the same start as `l in 1..n`.
                    let first = match bounds.high {
                        Expr::Variable(_) => 1,
                        _ => low.clamp(0, 1),
                    };
                    value = cut.renumber(value, first);
                }
                (Repair::Raise, Role::Number) => value = high,
                _ => {}
            }
        }
        // Beyond a guessed bound lies no word.
        let (least, greatest) = match role {
            Role::Letter if bounds.set.is_some() => (low, high),
            _ => self.state.allowed(bounds),
        };
        value = value.min(greatest).max(least);
        let simplest = match &bounds.set {
            Some(Set::Numbers(members)) => {
                let nearest = members.iter().min_by_key(|it| (it.abs(), **it < 0));
                nearest.copied().unwrap_or(low)
            }
            _ if bounds.prime => prime::first(low, high).unwrap_or(low),
            _ => simplest((low.min(value), high.max(value))),
        };
        value = bounds.member_toward(value, simplest);
        self.cells.push(Cell {
            value,
            simplest,
            greatest: high,
            role,
        });
        value
    }

    fn number(&mut self, var: Var, mut value: i128) -> Value {
        let variable = &self.state.rules.variables[var];
        if let Some(cut) = self.cut.take_if(|cut| cut.cell == self.cells.len()) {
            value -= cut.count;
            self.active = Some((var, cut));
        }
        let role = if variable.is_size {
            Role::Size
        } else {
            self.role(&variable.bounds)
        };
        self.state.values[var] = self.cell(value, &variable.bounds, role);
        Value::Number(self.state.values[var])
    }

    /// Which of `old` entries must go to meet `length`: those at the cut, or else the last.
    fn surplus(&self, length: &Expr, old: usize) -> Option<Range<usize>> {
        let new = usize::try_from(self.state.evaluate(length)).ok()?;
        let removed = old.checked_sub(new)?;
        let start = match self.active {
            Some((var, cut)) if length.mentions(var) => {
                // With `n-1` parents for vertices 2..n, each stands one place earlier.
                let shorter_by = (self.state.values[var] - new as i128).clamp(0, 1);
                let entries_per_unit = (removed as i128 / cut.count).max(1);
                (cut.at.saturating_mul(entries_per_unit) - shorter_by).clamp(0, new as i128)
                    as usize
            }
            _ => new,
        };
        Some(start..start + removed)
    }

    fn array(
        &mut self,
        node: &Node,
        array: &Array,
        mut items: Vec<i128>,
        mut depths: Vec<u32>,
    ) -> Option<Value> {
        let surplus = self.surplus(&array.length, items.len())?;
        if !depths.is_empty() {
            depths.drain(surplus.clone());
        }
        if array.structure == Some(Structure::Balanced) && surplus.len() == 2 {
            bring_partner_next(&mut items[surplus.start..]);
        }
        items.drain(surplus);
        let role = match array.form.has_letters() {
            true => Role::Letter,
            false => self.role(&array.bounds),
        };
        if let Some(order) = array.traits.order {
            order.sort(&mut items);
        }
        if self.state.holds(node.guessed) {
            repair::array(array, &mut items);
        }
        let active = self.active;
        if array.traits.distinct && role == Role::Label {
            // Renumbering would make a permutation's values collide; keep their order instead.
            self.active = None;
            squeeze_below(&mut items, self.state.evaluate(&array.bounds.high));
        }
        self.state.enter(items.len());
        for item in &mut items {
            *item = self.cell(*item, &array.bounds, role);
            self.state.advance();
        }
        self.state.leave();
        self.active = active;
        Some(Value::Array { items, depths })
    }

    fn repeat(&mut self, repeat: &Repeat, mut rows: Vec<Vec<Value>>) -> Option<Value> {
        if let (Some(graph), Some((var, cut))) = (&repeat.graph, self.active)
            && graph.vertices.high.mentions(var)
        {
            rows = remove_vertices(graph, rows, cut, self.state.evaluate(&graph.vertices.low));
            if let Expr::Variable(count) = repeat.count
                && count != var
            {
                self.state.values[count] = rows.len() as i128;
            }
            // The ends are repaired below, along with every other label.
            self.active = Some((
                var,
                Cut {
                    repair: Repair::Renumber,
                    ..cut
                },
            ));
        }
        rows.drain(self.surplus(&repeat.count, rows.len())?);
        self.state.enter(rows.len());
        let rows = rows.into_iter().map(|row| {
            let row = self.block(&repeat.body, row);
            self.state.advance();
            row
        });
        let rows = rows.collect::<Option<_>>()?;
        self.state.leave();
        Some(Value::Rows(rows))
    }
}

/// Moves the bracket that closes the first one to just after it, so that they can go together.
fn bring_partner_next(brackets: &mut [i128]) {
    let mut depth = 0;
    let partner = brackets.iter().position(|bracket| {
        depth += if bracket % 2 == 0 { 1 } else { -1 };
        depth <= 0
    });
    if let Some(partner @ 1..) = partner {
        brackets[1..=partner].rotate_right(1);
    }
}

/// Lowers distinct items as little as it takes to bring them to `high` or below, in the same order.
fn squeeze_below(items: &mut [i128], mut high: i128) {
    let mut largest_first: Vec<&mut i128> = items.iter_mut().collect();
    largest_first.sort_unstable_by(|a, b| b.cmp(a));
    for item in largest_first {
        *item = high.min(*item);
        high = item.saturating_sub(1);
    }
}

/// The edges that remain without the cut's vertices, still under their old labels.
fn remove_vertices(graph: &Graph, rows: Vec<Vec<Value>>, cut: Cut, first: i128) -> Vec<Vec<Value>> {
    let start = first.saturating_add(cut.at);
    let removed = start..start.saturating_add(cut.count);

    // Each removed vertex merges into the nearest that stays, which keeps a tree a tree.
    let mut merged_into = HashMap::new();
    if cut.repair != Repair::Keep {
        let mut neighbours: HashMap<i128, Vec<i128>> = HashMap::new();
        let mut queue = VecDeque::new();
        for (a, b) in rows
            .iter()
            .map(|row| edge_of(row))
            .flat_map(|(a, b)| [(a, b), (b, a)])
        {
            match (removed.contains(&a), removed.contains(&b)) {
                (true, true) => neighbours.entry(a).or_default().push(b),
                (true, false) => queue.push_back((a, b)),
                (false, _) => {}
            }
        }
        while let Some((vertex, survivor)) = queue.pop_front() {
            merged_into.entry(vertex).or_insert(survivor);
            queue.extend(
                neighbours
                    .remove(&vertex)
                    .into_iter()
                    .flatten()
                    .map(|next| (next, survivor)),
            );
        }
    }

    let survivor = |vertex| {
        if removed.contains(&vertex) {
            merged_into.get(&vertex).copied()
        } else {
            Some(vertex)
        }
    };
    let mut seen = HashSet::new();
    let relabel = |mut row: Vec<Value>| {
        let old = edge_of(&row);
        let (from, to) = (survivor(old.0)?, survivor(old.1)?);
        let is_contracted = from == to && old.0 != old.1;
        if is_contracted
            || (graph.traits.simple && !seen.insert(identity((from, to), graph.traits)))
        {
            return None;
        }
        (row[0], row[1]) = (Value::Number(from), Value::Number(to));
        Some(row)
    };
    rows.into_iter().filter_map(relabel).collect()
}
