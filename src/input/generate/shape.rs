//! The shapes of large input on which slow solutions are slowest, and the values in each.

use fastrand::Rng;

use super::Interval;
use super::collide;
use crate::prime;
use crate::rules::simplest;

/// The products of the first few are the superior highly composite numbers.
const FACTORS: [i128; 24] = [
    2, 3, 2, 5, 2, 3, 7, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 43,
];

/// A kind of largest input, or of one part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Random,
    /// `Random`, where tests share a limit. Every shape but `MostTests` has as few tests as this.
    OneHugeTest,
    MostTests,
    AllEqual,
    Sorted,
    Reversed,
    /// One list sorted and the next reversed, so that no item is better than another in both.
    Opposed,
    OneLetter,
    /// From the least value, and again from there after the greatest.
    CountingUp,
    /// The least and the greatest value in turn.
    Alternating,
    /// Numbers at their bounds, ranges at their widest, and the last letter of an alphabet.
    Extremes,
    /// Numbers such as a step or a target, which are no sizes, at their least.
    LeastParameters,
    Path,
    Star,
    /// Where rows and columns share a limit; other shapes are square.
    LongRows,
    ShortRows,
    UnorderedMapCollisions,
    DictCollisions,
    // The rest are only for one part of a `Mix`.
    Least,
    Greatest,
    Half,
    /// About the square root of the greatest value.
    Root,
    Small,
    Prime,
    ManyDivisors,
    CountingDown,
    Peak,
    Valley,
    /// The least value, and from the middle on the greatest.
    TwoRuns,
    /// The least value, and the greatest at the end.
    LastDiffers,
    /// A path with a star at its end.
    Broom,
    Caterpillar,
    BinaryTree,
    /// Each edge has its ends the other way round.
    Turned,
}

impl Shape {
    /// Those of a whole input, in the order to try them.
    pub const WHOLE: [Self; 18] = [
        Self::Random,
        Self::OneHugeTest,
        Self::MostTests,
        Self::AllEqual,
        Self::Sorted,
        Self::Reversed,
        Self::Opposed,
        Self::OneLetter,
        Self::CountingUp,
        Self::Alternating,
        Self::Extremes,
        Self::LeastParameters,
        Self::Path,
        Self::Star,
        Self::LongRows,
        Self::ShortRows,
        Self::UnorderedMapCollisions,
        Self::DictCollisions,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::OneHugeTest => "one huge test",
            Self::MostTests => "the most tiny tests",
            Self::AllEqual => "all equal",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::Opposed => "sorted beside reversed",
            Self::OneLetter => "one letter",
            Self::CountingUp => "counting up",
            Self::Alternating => "two values in turn",
            Self::Extremes => "extremes",
            Self::LeastParameters => "the least parameters",
            Self::Path => "a path",
            Self::Star => "a star",
            Self::LongRows => "long rows",
            Self::ShortRows => "short rows",
            Self::UnorderedMapCollisions => "keys that collide in unordered_map",
            Self::DictCollisions => "keys that collide in dict",
            Self::Least => "the least",
            Self::Greatest => "the greatest",
            Self::Half => "half",
            Self::Root => "about the square root",
            Self::Small => "small",
            Self::Prime => "prime",
            Self::ManyDivisors => "many divisors",
            Self::CountingDown => "counting down",
            Self::Peak => "up and then down",
            Self::Valley => "down and then up",
            Self::TwoRuns => "two long runs",
            Self::LastDiffers => "equal but for the last",
            Self::Broom => "a path that ends in a star",
            Self::Caterpillar => "a path with leaves",
            Self::BinaryTree => "a binary tree",
            Self::Turned => "turned round",
        }
    }

    pub(super) fn is_of_a_graph(self) -> bool {
        use Shape::*;
        matches!(self, Path | Star | Broom | Caterpillar | BinaryTree)
    }

    pub fn has_collisions(self) -> bool {
        matches!(self, Self::UnorderedMapCollisions | Self::DictCollisions)
    }

    /// The value of a number in this shape, if that is one value.
    pub(super) fn value(self, (low, high): Interval) -> Option<i128> {
        let value = match self {
            Self::Least => low,
            Self::Greatest => high,
            Self::Half => low.midpoint(high),
            Self::Root => high.max(0).isqrt(),
            Self::Small => simplest((low, high)).saturating_add(2),
            Self::Prime => prime::last(low, high)?,
            Self::ManyDivisors => {
                let fitting =
                    |product: i128, it: &i128| Some(product * it).filter(|&it| it <= high);
                let product = FACTORS
                    .iter()
                    .fold(1, |all, it| fitting(all, it).unwrap_or(all));
                high - high % product
            }
            _ => return None,
        };
        Some(value.clamp(low, high))
    }

    /// Gives this shape to random `items`: an array, or one column of repeated lines.
    pub(super) fn arrange(self, rng: &mut Rng, items: &mut Vec<i128>, list: List) {
        let (low, high) = list.range;
        let keys = match self {
            Self::UnorderedMapCollisions if !list.letters => {
                collide::in_unordered_map(list.range, items.len(), list.distinct)
            }
            Self::DictCollisions if !list.letters && !list.distinct => {
                collide::in_dict(list.range, items.len())
            }
            _ => None,
        };
        if let Some(keys) = keys {
            *items = keys;
        }
        match self {
            Self::Sorted => items.sort_unstable(),
            Self::Reversed => items.sort_unstable_by(|a, b| b.cmp(a)),
            Self::Peak | Self::Valley => {
                items.sort_unstable();
                if self == Self::Valley {
                    items.reverse();
                }
                let (way_out, way_back) = (items.iter(), items.iter().skip(1));
                let both = way_out.step_by(2).chain(way_back.step_by(2).rev());
                *items = both.copied().collect();
            }
            Self::CountingUp => cycle(items, low..=high),
            Self::CountingDown => cycle(items, (low..=high).rev()),
            Self::Extremes if list.distinct => {
                for (index, item) in (0..).zip(items) {
                    *item = [low + index / 2, high - index / 2][index as usize % 2];
                }
            }
            _ if list.distinct => {}
            Self::OneLetter | Self::AllEqual if list.letters => items.fill(low),
            Self::Extremes if list.letters => items.fill(high),
            Self::AllEqual => items.fill(high),
            Self::Alternating => cycle(items, [low, high].into_iter()),
            Self::Extremes => items.fill_with(|| if rng.bool() { low } else { high }),
            Self::Small | Self::Root => {
                let (centre, far) = (simplest(list.range), self.value(list.range).unwrap_or(low));
                items.fill_with(|| rng.i128(centre.min(far)..=centre.max(far)));
            }
            Self::TwoRuns | Self::LastDiffers => {
                let last = items.len().saturating_sub(1);
                let middle = if self == Self::TwoRuns {
                    items.len() / 2
                } else {
                    last
                };
                items[..middle].fill(low);
                items[middle..].fill(high);
            }
            _ => {
                if let Some(value) = self.value(list.range) {
                    items.fill(value);
                }
            }
        }
    }
}

fn cycle(items: &mut [i128], values: impl Iterator<Item = i128> + Clone) {
    for (item, value) in items.iter_mut().zip(values.cycle()) {
        *item = value;
    }
}

/// What the items of a list must keep to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct List {
    pub range: Interval,
    pub letters: bool,
    pub distinct: bool,
}
