//! Draws the random values of one input.
//!
//! Uniform values find few bugs: they never collide, never sit at a bound, and fill half a board.
//! So each input first picks a distribution for its values and a pattern for its arrays. Some
//! inputs also have an `echo`.

use std::collections::HashSet;

use fastrand::Rng;

use super::Interval;
use super::echo::Echo;
use super::pattern::Pattern;
use super::shape::{List, Shape};
use crate::Size;
use crate::expr::Var;
use crate::rules::simplest;

/// Up to this scale, few values are large, so that a brute force can answer.
pub const TINY: u64 = 5;
const MODULUS: i128 = 998_244_353;

/// Where in their range the values lie.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spread {
    /// So small that a long list repeats them all.
    Few,
    Small,
    /// About as large as a sum of small ones.
    Medium,
    Uniform,
    /// Every number of digits is as likely.
    AnyMagnitude,
    Lowest,
    Highest,
    NearTheTop,
    Boundaries,
    /// Powers, squares and their neighbours, where digits carry and floating point errs.
    Round,
}

pub struct Sampler {
    pub rng: Rng,
    size: Size,
    /// The scale of lengths, and of small values.
    scale: i128,
    spread: Spread,
    pattern: Pattern,
    /// The shape of the current part of a largest input, which overrides the patterns.
    pub shape: Option<Shape>,
    diversified: bool,
    /// How many letters of an alphabet are used; few make for repeats.
    letters: i128,
    /// Which letter is the first of those, counting around the alphabet.
    first_letter: i128,
    /// One item of each array breaks the pattern.
    has_flaw: bool,
    /// Half of the lines are of this kind, counting around the kinds.
    common_kind: Option<usize>,
    echo: Option<Echo>,
    /// If set, each variable has a spread of its own, which follows from this.
    spreads: Option<u64>,
    /// No value is farther than this from the simplest of its range.
    reach: Option<i128>,
}

pub fn width((low, high): Interval) -> i128 {
    high - low + 1
}

pub fn one_of<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

impl Sampler {
    pub fn new(mut rng: Rng, size: Size) -> Self {
        use {Pattern::*, Spread::*};
        let rarity = 2 << rng.u32(..5);
        let period = rng.usize(2..=3);
        let patterns = [
            Sparse(rarity),
            Dense(rarity),
            Periodic(1),
            Periodic(period),
            Runs,
            Steps,
            Ascending,
            Descending,
            Palindrome,
        ];
        let pattern = one_of(&mut rng, &patterns);
        let (scale, spread, pattern) = match size {
            Size::Smallest => (1, Lowest, Random),
            Size::Largest => (
                i128::MAX,
                one_of(&mut rng, &[Uniform, Uniform, NearTheTop]),
                one_of(&mut rng, &[Random, Random, Sparse(rarity)]),
            ),
            Size::Edge => (
                one_of(&mut rng, &[2, 3, 8, 30, 100]),
                one_of(
                    &mut rng,
                    &[
                        Lowest, Highest, Highest, Boundaries, Boundaries, Small, Uniform, Round,
                    ],
                ),
                pattern,
            ),
            Size::SmallValues(scale) => {
                return Self {
                    reach: Some(i128::from(scale).saturating_mul(4)),
                    ..Self::new(rng, Size::UpTo(scale))
                };
            }
            Size::UpTo(scale) => {
                let wide = one_of(
                    &mut rng,
                    &[Uniform, AnyMagnitude, NearTheTop, Boundaries, Round],
                );
                let spread = match scale {
                    ..=TINY => one_of(&mut rng, &[Small, Small, wide]),
                    _ => one_of(&mut rng, &[Few, Small, Small, Medium, Uniform, wide, wide]),
                };
                let shape = one_of(
                    &mut rng,
                    &[Random, Random, Random, Sparse(rarity), pattern, pattern],
                );
                (i128::from(scale).max(1), spread, shape)
            }
        };
        let letters = match size {
            Size::Largest => i128::MAX,
            _ => one_of(&mut rng, &[2, 3, 4, i128::MAX, i128::MAX]),
        };
        let is_varied = matches!(size, Size::UpTo(_) | Size::Edge);
        let any_letter = rng.i128(0..1000);
        Self {
            first_letter: one_of(&mut rng, &[0, 0, -1, any_letter]) * i128::from(is_varied),
            spreads: (is_varied && scale > TINY.into() && rng.u8(..4) == 0).then(|| rng.u64(..)),
            has_flaw: is_varied && rng.u8(..3) == 0,
            common_kind: (is_varied && rng.bool()).then_some(any_letter as usize),
            echo: (is_varied && rng.u8(..5) < 2).then(|| Echo::new(rng.fork())),
            rng,
            size,
            scale,
            spread,
            pattern,
            shape: None,
            diversified: false,
            reach: None,
            letters,
        }
    }

    pub fn shaped(rng: Rng, shape: Shape) -> Self {
        Self {
            spread: Spread::Uniform,
            pattern: Pattern::Random,
            shape: Some(shape),
            ..Self::new(rng, Size::Largest)
        }
    }

    pub fn is_diversified(&self) -> bool {
        self.diversified
    }

    pub fn is_smallest(&self) -> bool {
        self.size == Size::Smallest
    }

    pub fn is_edge(&self) -> bool {
        self.size == Size::Edge
    }

    /// Whether to build a path, a star or the like rather than something random.
    pub fn wants_degenerate(&mut self) -> bool {
        match self.shape {
            Some(shape) => shape.is_of_a_graph(),
            None => self.size == Size::Edge || self.rng.u8(..3) == 0,
        }
    }

    /// Gives up on patterns, because they keep producing the same values.
    pub fn diversify(&mut self) {
        (self.spread, self.pattern, self.letters) = (Spread::Uniform, Pattern::Random, i128::MAX);
        (self.diversified, self.echo, self.spreads) = (true, None, None);
    }

    /// Any value from `low` to `high`. No range is wider than 64 bits, which are quicker to draw.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let span = u64::try_from(high - low).unwrap_or(u64::MAX);
        low + i128::from(self.rng.u64(0..=span))
    }

    fn any_magnitude(&mut self, (low, high): Interval) -> i128 {
        let unused_bits = (high - low).leading_zeros().saturating_sub(65);
        let reach = i64::MAX >> self.rng.u32(unused_bits.min(62)..63);
        self.around(simplest((low, high)), reach.into(), (low, high))
    }

    fn around(&mut self, centre: i128, reach: i128, (low, high): Interval) -> i128 {
        self.between(
            centre.saturating_sub(reach).max(low),
            centre.saturating_add(reach).min(high),
        )
    }

    fn round(&mut self, (low, high): Interval) -> i128 {
        let near = if self.rng.u8(..3) == 0 {
            self.between(low, high)
        } else {
            self.any_magnitude((low, high))
        };
        let size = near.abs().max(1);
        let unit = 10_i128.pow(size.ilog10());
        let cube = ((size as f64).cbrt() as i128).pow(3);
        let multiple = size - size % if size < MODULUS { unit } else { MODULUS };
        let (power, square) = (1 << size.ilog2(), size.isqrt().pow(2));
        let round = one_of(
            &mut self.rng,
            &[power, power, unit, unit, square, square, cube, multiple],
        );
        (round * near.signum() + one_of(&mut self.rng, &[-1, 0, 0, 1])).clamp(low, high)
    }

    /// Says whose values come next. Heavy edges on a long path need one column high and another low.
    pub fn turn_to(&mut self, var: Var) {
        use Spread::*;
        if let Some(seed) = self.spreads {
            let mut rng = Rng::with_seed(seed.wrapping_add(var as u64));
            self.spread = one_of(
                &mut rng,
                &[Few, Small, Uniform, Uniform, NearTheTop, Highest],
            );
        }
    }

    /// One of so many kinds of line.
    pub fn kind(&mut self, kinds: usize) -> usize {
        let common = self.common_kind.filter(|_| self.rng.bool());
        common.map_or_else(|| self.rng.usize(..kinds), |it| it % kinds)
    }

    /// A length or a count. One that shares a limit, as in `n*m <= 1e6`, must not always take it all.
    pub fn size(&mut self, (low, high): Interval, counts_cases: bool, shares_limit: bool) -> i128 {
        const MOST_CASES: i128 = 20;
        let scale = if counts_cases {
            self.scale.min(MOST_CASES)
        } else {
            self.scale
        };
        let most = scale.max(low.saturating_add(scale / 2)).min(high);
        let size = match (self.size, self.rng.u8(..4)) {
            (Size::Smallest, _) => low,
            (Size::Largest, 0 | 1) if shares_limit && counts_cases => low.max(1).min(high),
            (Size::Largest, 0..=2) if shares_limit => self.any_magnitude((low, high)),
            (Size::Largest, _) => high,
            (Size::Edge, 0) => low,
            (Size::Edge, _) | (Size::UpTo(_), 0) => most,
            _ => self.between(low, most),
        };
        self.echo
            .as_mut()
            .map_or(size, |it| it.size(size, (low, most)))
    }

    /// A number on its own, or one of many on repeated lines.
    pub fn number(&mut self, range: Interval, decimals: u32, is_repeated: bool) -> i128 {
        let spread = match self.size {
            Size::Largest if !is_repeated => Spread::Highest,
            // Values near the top would make every query `n n`.
            Size::Largest => Spread::Uniform,
            Size::Edge if !is_repeated && self.rng.u8(..4) > 0 => Spread::Boundaries,
            // An input has few of these, and each needs its own variety.
            Size::UpTo(scale) if scale > TINY && !is_repeated && self.rng.bool() => {
                use Spread::*;
                one_of(
                    &mut self.rng,
                    &[Small, Medium, Uniform, AnyMagnitude, Boundaries, Round],
                )
            }
            Size::UpTo(_) if self.spread != Spread::Small && self.rng.u8(..4) == 0 => Spread::Small,
            _ => self.spread,
        };
        self.draw_or_echo(spread, self.within_reach(range, decimals, 1), decimals)
    }

    /// The part of a range that may be used. It has at least so many values, if the range has.
    fn within_reach(&self, (low, high): Interval, decimals: u32, values: usize) -> Interval {
        let Some(reach) = self.reach.filter(|_| !self.diversified) else {
            return (low, high);
        };
        let reach = (reach + values as i128).saturating_mul(10_i128.pow(decimals));
        let centre = simplest((low, high));
        (
            low.max(centre.saturating_sub(reach)),
            high.min(centre.saturating_add(reach)),
        )
    }

    fn draw_or_echo(&mut self, spread: Spread, range: Interval, decimals: u32) -> i128 {
        let drawn = self.draw(spread, range, decimals);
        self.echo
            .as_mut()
            .map_or(drawn, |it| it.number(drawn, range))
    }

    fn draw(&mut self, spread: Spread, range: Interval, decimals: u32) -> i128 {
        let (low, high) = range;
        let reach = self.scale.saturating_mul(10_i128.pow(decimals));
        match spread {
            Spread::Few => self.around(simplest(range), 2, range),
            Spread::Small => self.around(simplest(range), reach, range),
            Spread::Medium => self.around(simplest(range), reach.saturating_mul(self.scale), range),
            // Rounding goes wrong at halves.
            Spread::Round if decimals > 0 => {
                let half = 10_i128.pow(decimals) / 2;
                (self.between(low, high) / half * half).clamp(low, high)
            }
            Spread::Round => self.round(range),
            Spread::Uniform => self.between(low, high),
            Spread::AnyMagnitude => self.any_magnitude(range),
            Spread::Lowest => low,
            Spread::Highest => high,
            Spread::NearTheTop => self.around(high, reach.min(width(range) / 8 + 1), range),
            Spread::Boundaries => {
                let boundary = one_of(&mut self.rng, &[low, high, high, simplest(range)]);
                let reach = i128::from(self.rng.u8(..3) == 0);
                self.around(boundary, reach, range)
            }
        }
    }

    /// The items of an array, whose range must hold enough values.
    pub fn items(&mut self, mut list: List, decimals: u32, length: usize) -> Vec<i128> {
        if !list.letters {
            list.range = self.within_reach(list.range, decimals, length);
        }
        let (mut spread, mut range, mut first_letter) = (self.spread, list.range, 0);
        if list.letters && !matches!(spread, Spread::Lowest | Spread::Highest) {
            spread = Spread::Uniform;
            if !list.distinct {
                range.1 = range.1.min(self.letters - 1);
                first_letter = self.first_letter;
            }
        }
        let mut items = if list.distinct {
            self.distinct(spread, range, length)
        } else if list.letters {
            (0..length).map(|_| self.draw(spread, range, 0)).collect()
        } else {
            (0..length)
                .map(|_| self.draw_or_echo(spread, range, decimals))
                .collect()
        };
        if let Some(shape) = self.shape.filter(|_| !self.diversified) {
            shape.arrange(&mut self.rng, &mut items, list);
        }
        self.pattern
            .apply(&mut self.rng, &mut items, List { range, ..list });
        if first_letter != 0 {
            let letters = width(list.range);
            items
                .iter_mut()
                .for_each(|it| *it = (*it + first_letter).rem_euclid(letters));
        }
        if let Some(echo) = &mut self.echo {
            echo.list(&mut items, list);
        }
        if self.has_flaw && length > 1 {
            let anywhere = self.rng.usize(..length);
            let place = one_of(&mut self.rng, &[0, length - 1, anywhere, anywhere]);
            if list.distinct || self.rng.u8(..3) == 0 {
                items.swap(place, (place + 1) % length);
            } else {
                items[place] = self.draw(spread, list.range, decimals);
            }
        }
        items
    }

    fn distinct(&mut self, spread: Spread, (low, high): Interval, length: usize) -> Vec<i128> {
        let span = length as i128 - 1;
        let loose = span.saturating_add(self.scale.min(span + 8));
        let centre = simplest((low, high));
        let (low, high) = match spread {
            Spread::Lowest => (low, low + span),
            Spread::Highest => (high - span, high),
            Spread::NearTheTop => (high.saturating_sub(loose).max(low), high),
            Spread::Few | Spread::Small | Spread::Medium => (
                centre.saturating_sub(loose).max(low),
                centre.saturating_add(loose).min(high),
            ),
            Spread::Uniform | Spread::AnyMagnitude | Spread::Boundaries | Spread::Round => {
                (low, high)
            }
        };
        // Floyd's sampling: one draw for each item, however full the range gets.
        let mut seen = HashSet::with_capacity(length);
        let mut items: Vec<i128> = (high - span..=high)
            .map(|top| {
                let drawn = self.between(low, top);
                let item = if seen.contains(&drawn) { top } else { drawn };
                seen.insert(item);
                item
            })
            .collect();
        if self.is_smallest() {
            items.sort_unstable();
        } else {
            self.rng.shuffle(&mut items);
        }
        items
    }

    /// The shape of a binary tree, as `binary_tree` holds it.
    pub fn depths(&mut self, nodes: usize) -> Vec<u32> {
        let nodes = nodes as u32;
        let kinds = if self.shape.is_some() { 2 } else { 4 };
        let shape = self.wants_degenerate().then(|| self.rng.u8(..kinds));
        let depth = |node: u32| match shape {
            Some(0) => node,
            Some(1) => nodes - node,
            Some(2) => (2 * node).min(2 * (nodes - node) - 1),
            Some(_) => u32::BITS - (node + 1).trailing_zeros(),
            None => self.rng.u32(..),
        };
        (0..nodes).map(depth).collect()
    }
}
