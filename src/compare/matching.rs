//! When two normalised nodes are equal. A list in any order is a multiset: duplicates count.

use super::node::{Kind, Node};
use super::order::order;
use super::{Comparison, Levels};

/// The most items a side that a full matching takes on, and the most comparisons of words.
const MATCHED: usize = 1000;
const MATCHING_BUDGET: usize = MATCHED * MATCHED;

pub fn equal(rules: &Comparison, expected: Node, actual: Node, free: Levels) -> bool {
    let (x, y) = (expected.text, actual.text);
    let is_same_text = || rules.ignore_case && x.eq_ignore_ascii_case(y);
    match expected.kind {
        kind if kind != actual.kind => false,
        _ if x == y => true,
        Kind::Word => is_same_text() || rules.tolerance.is_some_and(|it| it.accepts(x, y)),
        Kind::String => is_same_text(),
        Kind::Member => {
            let (x, y) = (expected.entry(), actual.entry());
            x.0 == y.0 && equal(rules, x.1, y.1, Levels::NONE)
        }
        kind if kind.is_list() && free.has_first() => {
            expected.items().count() == actual.items().count()
                && unmatched(rules, expected, actual, free.inner())[0].count == 0
        }
        _ => first_difference(rules, expected, actual, free.inner()).is_none(),
    }
}

/// The first place at which the items of two nodes differ, and the items there, if any.
pub fn first_difference<'a>(
    rules: &Comparison,
    expected: Node<'a>,
    actual: Node<'a>,
    free: Levels,
) -> Option<(usize, [Option<Node<'a>>; 2])> {
    let (mut xs, mut ys) = (expected.items(), actual.items());
    let pairs = std::iter::repeat_with(|| [xs.next(), ys.next()]);
    pairs
        .take_while(|pair| pair.iter().any(Option::is_some))
        .enumerate()
        .find(|(_, pair)| !matches!(*pair, [Some(x), Some(y)] if equal(rules, x, y, free)))
}

/// A number of items, and the first [`MATCHED`] of them.
#[derive(Default)]
pub struct Leftovers<'a> {
    pub first: Vec<Node<'a>>,
    pub count: usize,
}

impl<'a> Extend<Node<'a>> for Leftovers<'a> {
    fn extend<T: IntoIterator<Item = Node<'a>>>(&mut self, items: T) {
        for item in items {
            self.count += 1;
            self.first.extend((self.count <= MATCHED).then_some(item));
        }
    }
}

impl<'a> FromIterator<Node<'a>> for Leftovers<'a> {
    fn from_iter<T: IntoIterator<Item = Node<'a>>>(items: T) -> Self {
        let mut leftovers = Self::default();
        leftovers.extend(items);
        leftovers
    }
}

/// The items of each list that have no partner in the other. `free` is as the items see it.
pub fn unmatched<'a>(
    rules: &Comparison,
    expected: Node<'a>,
    actual: Node<'a>,
    free: Levels,
) -> [Leftovers<'a>; 2] {
    let alike = |x: Node, y: Node| equal(rules, x, y, free);
    let [mut missing, mut unexpected]: [Leftovers; 2] = Default::default();
    let (mut xs, mut ys) = (expected.items().peekable(), actual.items().peekable());
    while let (Some(&x), Some(&y)) = (xs.peek(), ys.peek()) {
        if alike(x, y) {
            _ = (xs.next(), ys.next());
        } else if order(rules, x, y).is_lt() {
            missing.extend(xs.next());
        } else {
            unexpected.extend(ys.next());
        }
    }
    missing.extend(xs);
    unexpected.extend(ys);

    // Closeness is not transitive, so under a tolerance sorting can miss a pairing that exists.
    let is_exact = rules
        .tolerance
        .is_none_or(|it| it.absolute == 0.0 && it.relative == 0.0);
    if is_exact || missing.count == 0 || unexpected.count == 0 {
        return [missing, unexpected];
    }
    // Items whose own order is free are compared by a matching too, word against word.
    let cost = |items: &Leftovers| match free {
        _ if items.count > MATCHED => usize::MAX,
        Levels::NONE => items.count,
        _ => items.first.iter().copied().map(words).sum(),
    };
    let is_affordable =
        |[xs, ys]: &&[Leftovers; 2]| cost(xs).saturating_mul(cost(ys)) <= MATCHING_BUDGET;
    let all = [expected, actual].map(|list| list.items().take(MATCHED + 1).collect());
    let left = [missing, unexpected];
    let affordable = [&all, &left].into_iter().find(is_affordable);
    let matched = affordable.map(|[xs, ys]| match_up(&xs.first, &ys.first, &alike));
    matched.unwrap_or(left)
}

fn words(node: Node) -> usize {
    match node.kind.is_list() {
        true => node.items().map(words).sum::<usize>().max(1),
        false => 1,
    }
}

/// Kuhn's maximum bipartite matching.
fn match_up<'a>(
    xs: &[Node<'a>],
    ys: &[Node<'a>],
    alike: &dyn Fn(Node, Node) -> bool,
) -> [Leftovers<'a>; 2] {
    fn augment(
        x: usize,
        edges: &[Vec<usize>],
        partner: &mut [Option<usize>],
        seen: &mut [bool],
    ) -> bool {
        let vacant = edges[x].iter().find(|&&y| partner[y].is_none());
        let found = vacant.or_else(|| {
            edges[x].iter().find(|&&y| {
                !std::mem::replace(&mut seen[y], true)
                    && partner[y].is_some_and(|other| augment(other, edges, partner, seen))
            })
        });
        found.inspect(|&&y| partner[y] = Some(x)).is_some()
    }
    let partners_of = |&x: &Node| (0..ys.len()).filter(|&y| alike(x, ys[y])).collect();
    let edges: Vec<Vec<usize>> = xs.iter().map(partners_of).collect();
    let mut partner = vec![None; ys.len()];
    let missing = (0..xs.len())
        .filter(|&x| !augment(x, &edges, &mut partner, &mut vec![false; ys.len()]))
        .map(|x| xs[x])
        .collect();
    let unexpected = (0..ys.len()).filter(|&y| partner[y].is_none());
    [missing, unexpected.map(|y| ys[y]).collect()]
}
