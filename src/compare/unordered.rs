//! Pairs up two lists whose order is free. They are multisets: a duplicate is left over.

use std::cmp::Ordering;

use super::tree::{Node, equal};
use super::{Comparison, number};

/// The most comparisons of words that a full matching may cost.
const MATCHING_BUDGET: usize = 1_000_000;

/// Sorts the `free` outer levels, so that equal nodes look alike and lists can be merged.
pub fn normalise(rules: &Comparison, node: &mut Node, free: u8) {
    if let (Node::List(items), 1..) = (node, free) {
        items
            .iter_mut()
            .for_each(|item| normalise(rules, item, free - 1));
        items.sort_by(|a, b| order(rules, a, b));
    }
}

fn order(rules: &Comparison, a: &Node, b: &Node) -> Ordering {
    let text = |a: &[u8], b: &[u8]| {
        if rules.ignore_case {
            a.iter()
                .map(u8::to_ascii_lowercase)
                .cmp(b.iter().map(u8::to_ascii_lowercase))
        } else {
            a.cmp(b)
        }
    };
    let rank = |node: &Node| match node {
        Node::Word(_) => 0,
        Node::String(_) => 1,
        Node::List(_) => 2,
        Node::Object(_) => 3,
    };
    match (a, b) {
        (Node::Word(a), Node::Word(b)) if a == b => Ordering::Equal,
        (Node::Word(a), Node::Word(b)) => {
            let value = |word| rules.tolerance.and_then(|_| number::parse(word));
            match (value(a), value(b)) {
                // Integers too large for an f64 to tell apart are still ordered, by their digits.
                (Some(x), Some(y)) if x == y && x.abs() >= 1e15 => a.cmp(b),
                (None, None) => text(a, b),
                (x, y) => x.partial_cmp(&y).expect("numbers are finite"),
            }
        }
        (Node::String(a), Node::String(b)) => text(a.as_bytes(), b.as_bytes()),
        (Node::List(a), Node::List(b)) => {
            let mut orders = a.iter().zip(b).map(|(a, b)| order(rules, a, b));
            orders
                .find(|order| order.is_ne())
                .unwrap_or(a.len().cmp(&b.len()))
        }
        (Node::Object(a), Node::Object(b)) => {
            let pairs = a.iter().zip(b);
            let mut orders =
                pairs.map(|(a, b)| a.0.cmp(&b.0).then_with(|| order(rules, &a.1, &b.1)));
            orders
                .find(|order| order.is_ne())
                .unwrap_or(a.len().cmp(&b.len()))
        }
        _ => rank(a).cmp(&rank(b)),
    }
}

type Leftovers<'a> = (Vec<&'a Node<'a>>, Vec<&'a Node<'a>>);

/// The items of each normalised list that have no partner in the other.
pub fn unmatched<'a>(
    rules: &Comparison,
    expected: &'a [Node],
    actual: &'a [Node],
    free: u8,
) -> Leftovers<'a> {
    let alike = |x: &Node, y: &Node| equal(rules, x, y, free);
    let (mut missing, mut unexpected) = (Vec::new(), Vec::new());
    let (mut xs, mut ys) = (expected.iter().peekable(), actual.iter().peekable());
    while let (Some(x), Some(y)) = (xs.peek(), ys.peek()) {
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
    // Items whose own order is free are compared by a matching too, word against word.
    let cost = |items: &mut dyn Iterator<Item = &Node>| -> usize {
        items
            .map(|item| if free > 0 { words(item) } else { 1 })
            .sum()
    };
    if is_exact || missing.is_empty() || unexpected.is_empty() {
        (missing, unexpected)
    } else if cost(&mut expected.iter()) * cost(&mut actual.iter()) <= MATCHING_BUDGET {
        match_up(expected.iter().collect(), actual.iter().collect(), &alike)
    } else if cost(&mut missing.iter().copied()) * cost(&mut unexpected.iter().copied())
        <= MATCHING_BUDGET
    {
        match_up(missing, unexpected, &alike)
    } else {
        (missing, unexpected)
    }
}

fn words(node: &Node) -> usize {
    match node {
        Node::List(items) => items.iter().map(words).sum::<usize>().max(1),
        _ => 1,
    }
}

/// Kuhn's maximum bipartite matching.
fn match_up<'a>(
    xs: Vec<&'a Node>,
    ys: Vec<&'a Node>,
    alike: &dyn Fn(&Node, &Node) -> bool,
) -> Leftovers<'a> {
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
                    && partner[y].is_some_and(|rival| augment(rival, edges, partner, seen))
            })
        });
        found.inspect(|&&y| partner[y] = Some(x)).is_some()
    }
    let partners_of = |x: &&Node| (0..ys.len()).filter(|&y| alike(x, ys[y])).collect();
    let edges: Vec<Vec<usize>> = xs.iter().map(partners_of).collect();
    let mut partner = vec![None; ys.len()];
    let missing = (0..xs.len())
        .filter(|&x| !augment(x, &edges, &mut partner, &mut vec![false; ys.len()]))
        .map(|x| xs[x])
        .collect();
    let unexpected = (0..ys.len()).filter(|&y| partner[y].is_none());
    (missing, unexpected.map(|y| ys[y]).collect())
}
