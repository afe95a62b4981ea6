//! Largest inputs whose parts have different shapes.
//!
//! One shape for everything misses what is slow only on sorted weights beside random values, or
//! with a small `k`. There are too many mixes to try them all, so the caller searches among them.

use fastrand::Rng;

use super::shape::Shape::{self, *};
use crate::expr::Var;
use crate::rules::Rules;

const MOST_CHANGES: usize = 5;

/// A shape for the whole input, and the parts that have another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mix {
    pub shape: Shape,
    /// In the order of the parts.
    exceptions: Vec<(Part, Shape)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A number, an array or a column.
    Values(Var),
    Graph,
    /// The order in which a graph is written.
    Edges,
    /// The order of the kinds of line.
    Kinds,
}

/// A part, and the shapes that it can have.
pub type Choices = (Part, &'static [Shape]);

/// A prime is odd, and most bounds are even.
pub const OF_THE_SIZE: &[Shape] = &[Prime];
pub const OF_SIZES: &[Shape] = &[Prime, Root, Least, Half];
pub const OF_A_NUMBER: &[Shape] = &[
    Least,
    Small,
    Root,
    Half,
    Half,
    Greatest,
    Prime,
    ManyDivisors,
];
/// For values whose range differs from line to line.
pub const OF_BOUNDED: &[Shape] = &[Least, Half, Greatest];
pub const OF_INDICES: &[Shape] = &[Least, Greatest, CountingUp, CountingDown, Alternating];
pub const OF_DISTINCT: &[Shape] = &[Sorted, Reversed, Peak, Valley, CountingUp, CountingDown];
#[rustfmt::skip]
pub const OF_LETTERS: &[Shape] = &[
    Random, Least, Greatest, Small, Sorted, Alternating, CountingUp, TwoRuns, LastDiffers,
];
#[rustfmt::skip]
pub const OF_NUMBERS: &[Shape] = &[
    Random, Least, Greatest, Small, Root, Prime, ManyDivisors, Sorted, Reversed, CountingUp,
    CountingDown, Peak, Valley, Alternating, TwoRuns, LastDiffers,
];
pub const OF_A_GRAPH: &[Shape] = &[Path, Path, Star, Broom, Caterpillar, BinaryTree];
pub const OF_EDGES: &[Shape] = &[Random, Reversed, Turned];
pub const OF_KINDS: &[Shape] = &[Sorted, Reversed];

impl From<Shape> for Mix {
    fn from(shape: Shape) -> Self {
        let exceptions = Vec::new();
        Self { shape, exceptions }
    }
}

impl Mix {
    pub(super) fn exception(&self, part: Part) -> Option<Shape> {
        let found = self.exceptions.iter().find(|it| it.0 == part);
        found.map(|it| it.1)
    }

    pub(super) fn shape_of(&self, part: Part) -> Shape {
        self.exception(part).unwrap_or(match (self.shape, part) {
            (Opposed, Part::Values(var)) => [Sorted, Reversed][var % 2],
            _ => self.shape,
        })
    }

    /// With other shapes for a few of the `parts`. `None` if there are no parts.
    pub(super) fn varied(&self, parts: &[Choices], rng: &mut Rng) -> Option<Self> {
        let mut varied = self.clone();
        // Often no single change makes a difference, and too many make the answer trivial.
        for _ in 0..rng.usize(1..=parts.len().clamp(1, MOST_CHANGES)) {
            let &(part, shapes) = rng.choice(parts)?;
            let &shape = rng.choice(shapes)?;
            varied.exceptions.retain(|it| it.0 != part);
            varied.exceptions.push((part, shape));
        }
        varied.exceptions.sort_by_key(|it| it.0);
        Some(varied)
    }

    /// Each with one exception less.
    pub fn simpler(&self) -> impl Iterator<Item = Self> + use<> {
        let mix = self.clone();
        (0..mix.exceptions.len()).map(move |at| {
            let mut simpler = mix.clone();
            simpler.exceptions.remove(at);
            simpler
        })
    }

    /// Such as "random (a: sorted, k: the least)".
    pub(crate) fn name(&self, rules: &Rules) -> String {
        let exceptions = Vec::from_iter(self.exceptions.iter().map(|&(part, shape)| {
            let part = match part {
                Part::Values(var) => &rules.name_of(var),
                Part::Graph => "graph",
                Part::Edges => "edges",
                Part::Kinds => "kinds of line",
            };
            format!("{part}: {}", shape.name())
        }));
        match exceptions[..] {
            [] => self.shape.name().to_owned(),
            _ => format!("{} ({})", self.shape.name(), exceptions.join(", ")),
        }
    }
}
