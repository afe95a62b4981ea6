//! Generates repeated lines.

use std::collections::HashSet;

use super::edges::{self, Direction};
use super::mix::Part;
use super::{Generator, Result, dead_end};
use crate::graph::Edge;
use crate::rules::{Graph, Node, Repeat, Value};
use crate::{feasible, repair, write};

const TRIES_FOR_A_ROW: u32 = 200;

/// What no later row may repeat: the values of a key, by its index, or a whole row.
type Seen = HashSet<(Option<usize>, Vec<Value>)>;

impl Generator<'_> {
    pub(super) fn repeat(&mut self, node: &Node, repeat: &Repeat, rest: &[Node]) -> Result<Value> {
        let (rules, count) = (self.state.rules, self.length(node, &repeat.count)?);
        // A column with a sum or a count to meet is made first, as an array.
        let mut columns = Vec::new();
        for column in rules.totalled(node) {
            let Some(array) = column.array.array() else {
                continue;
            };
            let mut items = self.array(&column.array, array)?;
            repair::totals(
                &mut self.state,
                &column.array,
                &mut items,
                rest,
                &mut self.sampler.rng,
            );
            columns.push((column.place, items));
        }
        self.state.enter(count);
        let edges = repeat
            .graph
            .as_ref()
            .map_or(Some(Vec::new()), |graph| self.edges(graph, count));
        let edges =
            edges.ok_or_else(|| dead_end(node, format!("no such graph has {count} edges")))?;
        let (mut rows, mut seen) = (Vec::with_capacity(count), Seen::new());
        for index in 0..count {
            let planned = Vec::from_iter(
                columns
                    .iter()
                    .map(|(place, it)| (*place, it.items()[index])),
            );
            let edge = edges.get(index).copied();
            rows.push(
                if repeat.distinct || !repeat.keys.is_empty() || repeat.until.is_some() {
                    self.new_row(node, repeat, edge, &planned, &mut seen)?
                } else {
                    self.row(repeat, edge, &planned)?
                },
            );
            self.state.advance();
        }
        self.state.leave();
        Ok(Value::Rows(rows))
    }

    fn row(
        &mut self,
        repeat: &Repeat,
        edge: Option<Edge>,
        planned: &[(usize, i128)],
    ) -> Result<Vec<Value>> {
        let mut row = Vec::with_capacity(repeat.body.len());
        if let Some((graph, (from, to))) = repeat.graph.as_ref().zip(edge) {
            self.set_ends(graph, from, to);
            row.extend([from, to].map(Value::Number));
        }
        self.finish_block(&repeat.body, row, planned)
    }

    /// A row that repeats nothing that must differ, and does not look like the closing line.
    fn new_row(
        &mut self,
        node: &Node,
        repeat: &Repeat,
        mut edge: Option<Edge>,
        mut planned: &[(usize, i128)],
        seen: &mut Seen,
    ) -> Result<Vec<Value>> {
        for tries in 1..=TRIES_FOR_A_ROW {
            let before = self.state.clone();
            let row = self.row(repeat, edge, planned)?;
            let keys = repeat
                .keys
                .iter()
                .map(|key| key.of(&repeat.body, &row))
                .enumerate();
            let mut keys = Vec::from_iter(keys.map(|(index, values)| (Some(index), values)));
            keys.extend(repeat.distinct.then(|| (None, row.clone())));
            keys.retain(|(_, values)| !values.is_empty());
            let closes = |line: &String| {
                write::part(self.state.rules, &repeat.body, &row)
                    .lines()
                    .next()
                    == Some(line)
            };
            match keys.iter().find(|it| seen.contains(it)) {
                None if !repeat.until.as_ref().is_some_and(closes) => {
                    seen.extend(keys);
                    return Ok(row);
                }
                // A second copy of an edge joins nothing, so any other edge can take its place.
                Some(&(Some(key), _))
                    if repeat.graph.as_ref().is_some_and(|graph| {
                        repeat.keys[key]
                            .columns
                            .iter()
                            .all(|it| graph.ends.contains(it))
                    }) =>
                {
                    edge = None
                }
                _ => {}
            }
            self.state = before;
            if tries % 8 == 0 {
                self.sampler.diversify();
                planned = &[];
            }
        }
        Err(dead_end(node, "there are too few different entries"))
    }

    fn edges(&mut self, graph: &Graph, count: usize) -> Option<Vec<Edge>> {
        let (vertices, path) = (self.state.range(&graph.vertices), self.state.path(graph));
        let direction = self.direction(graph);
        let order = self.exception(Part::Edges);
        self.turn_to(Part::Graph);
        edges::build(
            &mut self.sampler,
            order,
            graph.traits,
            direction,
            path,
            vertices,
            count,
        )
    }

    fn set_ends(&mut self, graph: &Graph, from: i128, to: i128) {
        self.state.values[graph.ends[0]] = from;
        self.state.values[graph.ends[1]] = to;
    }

    /// Finds out by trial what conditions such as `u < v` leave of an edge.
    fn direction(&mut self, graph: &Graph) -> Direction {
        let first = self.state.evaluate(&graph.vertices.low);
        let second = first.saturating_add(1);
        let [loops, up, down] =
            [(first, first), (first, second), (second, first)].map(|(from, to)| {
                self.set_ends(graph, from, to);
                feasible::meets_conditions(&self.state, graph.ends[1])
            });
        Direction { loops, up, down }
    }
}
