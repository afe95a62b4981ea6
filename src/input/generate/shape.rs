//! The shapes of large input on which slow solutions are slowest, and the values in each.

use fastrand::Rng;

use super::Interval;
use super::collide;

/// A kind of largest input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Random,
    /// `Random`, where tests share a limit. Every shape but `MostTests` has as few tests as this.
    OneHugeTest,
    MostTests,
    AllEqual,
    Sorted,
    Reversed,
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
}

impl Shape {
    pub const ALL: [Self; 17] = [
        Self::Random,
        Self::OneHugeTest,
        Self::MostTests,
        Self::AllEqual,
        Self::Sorted,
        Self::Reversed,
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
        }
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
            Self::Extremes if list.distinct => {
                for (index, item) in (0..).zip(items) {
                    *item = [low + index / 2, high - index / 2][index as usize % 2];
                }
            }
            _ if list.distinct => {}
            Self::OneLetter | Self::AllEqual if list.letters => items.fill(low),
            Self::Extremes if list.letters => items.fill(high),
            Self::AllEqual => items.fill(high),
            Self::CountingUp => cycle(items, low..=high),
            Self::Alternating => cycle(items, [low, high].into_iter()),
            Self::Extremes => items.fill_with(|| if rng.bool() { low } else { high }),
            _ => {}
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
