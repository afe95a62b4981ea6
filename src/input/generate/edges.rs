//! Builds graphs: a spanning tree of some shape first, then random edges.
//!
//! Vertices count from 0 until the end, when they get their labels. An acyclic graph's edges all
//! lead upward until then.

use std::collections::HashSet;

use super::sampler::{Sampler, width};
use super::shape::Shape;
use crate::graph::{Edge, identity};
use crate::rules::{GraphTraits, Path};

/// The edges that the conditions on their ends allow.
#[derive(Clone, Copy)]
pub struct Direction {
    pub loops: bool,
    pub up: bool,
    pub down: bool,
}

/// `count` edges over the vertices in `range`, or `None` if there is no such graph. `order` is
/// how they are written.
pub fn build(
    sampler: &mut Sampler,
    order: Option<Shape>,
    traits: GraphTraits,
    direction: Direction,
    path: Option<Path<i128>>,
    range: (i128, i128),
    count: usize,
) -> Option<Vec<Edge>> {
    if count == 0 {
        return Some(Vec::new());
    }
    let vertices = Some(width(range)).filter(|&vertices| vertices > 0)?;
    let is_free = direction.up == direction.down;
    let both_ways = traits.directed && !traits.acyclic && is_free;
    // Pairs are unordered unless the two directions are different edges.
    let pairs = GraphTraits {
        directed: both_ways,
        ..traits
    };

    let (mut edges, joined) = (Vec::with_capacity(count), vertices.min(count as i128 + 1));
    if traits.connected || traits.is_forest() || path.is_some() || sampler.wants_degenerate() {
        edges = tree(sampler, joined);
    }
    if traits.is_forest() && edges.len() < count {
        return None;
    }
    // Random edges would be short cuts, and the graph would no longer be deep.
    if sampler.shape == Some(Shape::Path) {
        let near = (2..joined).flat_map(|step| (0..joined - step).map(move |it| (it, it + step)));
        edges.extend(near.take(count - edges.len()));
    }
    if traits.simple {
        add_distinct(sampler, &mut edges, pairs, vertices, count)?;
    } else {
        let loops = direction.loops && !traits.acyclic;
        if !loops && vertices == 1 {
            return None;
        }
        while edges.len() < count {
            let edge = (
                sampler.between(0, vertices - 1),
                sampler.between(0, vertices - 1),
            );
            if loops || edge.0 != edge.1 {
                edges.push(identity(edge, pairs));
            }
        }
    }

    // Shuffling the labels of 10^9 vertices would cost more than the input.
    let scramble = match sampler.shape {
        // A path is deepest from its end, and searches start at the first vertex.
        Some(shape) => !shape.is_of_a_graph() || order == Some(Shape::Random),
        None => !sampler.is_smallest() && sampler.rng.u8(..4) > 0,
    };
    let mut labels: Vec<i128> = Vec::new();
    if scramble {
        sampler.rng.shuffle(&mut edges);
        if vertices <= 4 * count as i128 + 1000 && (is_free || path.is_none()) {
            labels.extend(0..vertices);
            sampler.rng.shuffle(&mut labels);
        }
    }
    let label = |vertex: i128| range.0 + labels.get(vertex as usize).copied().unwrap_or(vertex);
    // A path starts at the root of the tree, and ends at its last vertex.
    let (root, last) = (label(0), label(joined - 1));
    let start = path.map_or(root, |it| it.from);
    let last = swapped(last, root, start);
    let end = path
        .and_then(|it| it.to)
        .filter(|&it| it != start)
        .unwrap_or(last);
    let label = |vertex| swapped(swapped(label(vertex), root, start), last, end);
    for edge in &mut edges {
        let (from, to) = (label(edge.0), label(edge.1));
        let flip = if is_free {
            order == Some(Shape::Turned) && path.is_none()
                || scramble && !traits.directed && sampler.rng.bool()
        } else {
            (from < to) != direction.up
        };
        *edge = if flip { (to, from) } else { (from, to) };
    }
    if order == Some(Shape::Reversed) {
        edges.reverse();
    }
    Some(edges)
}

fn swapped(label: i128, a: i128, b: i128) -> i128 {
    if [a, b].contains(&label) {
        a + b - label
    } else {
        label
    }
}

fn tree(sampler: &mut Sampler, vertices: i128) -> Vec<Edge> {
    use Shape::*;
    let shape = sampler.shape.or_else(|| {
        let shapes = [Path, Path, Star, BinaryTree, Caterpillar];
        (sampler.wants_degenerate()).then(|| shapes[usize::from(sampler.rng.u8(..5))])
    });
    let spine = (vertices + 1) / 2;
    let parent = |child: i128| match shape {
        Some(Path) => child - 1,
        Some(Star) => 0,
        Some(BinaryTree) => (child - 1) / 2,
        Some(Caterpillar | Broom) if child < spine => child - 1,
        Some(Caterpillar) => child - spine,
        Some(Broom) => spine - 1,
        _ => sampler.between(0, child - 1),
    };
    (1..vertices).map(parent).zip(1..).collect()
}

/// Adds edges up to `count`, with no loop and no edge twice.
fn add_distinct(
    sampler: &mut Sampler,
    edges: &mut Vec<Edge>,
    pairs: GraphTraits,
    vertices: i128,
    count: usize,
) -> Option<()> {
    let possible = vertices.saturating_mul(vertices - 1) / if pairs.directed { 1 } else { 2 };
    if possible < count as i128 {
        return None;
    }
    let mut seen: HashSet<Edge> = edges.iter().copied().collect();
    if possible <= 2 * count as i128 {
        // So dense that random draws would mostly hit edges already there.
        let mut unused: Vec<Edge> = (0..vertices)
            .flat_map(|from| (0..vertices).map(move |to| (from, to)))
            .filter(|&edge| {
                edge.0 != edge.1 && identity(edge, pairs) == edge && !seen.contains(&edge)
            })
            .collect();
        sampler.rng.shuffle(&mut unused);
        unused.truncate(count - edges.len());
        edges.append(&mut unused);
    }
    while edges.len() < count {
        let edge = identity(
            (
                sampler.between(0, vertices - 1),
                sampler.between(0, vertices - 1),
            ),
            pairs,
        );
        if edge.0 != edge.1 && seen.insert(edge) {
            edges.push(edge);
        }
    }
    Some(())
}
