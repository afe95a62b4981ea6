//! A parsed answer, and when two are equal. A list in any order is a multiset: duplicates count.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{Comparison, number};

/// The most comparisons of words that a full matching may cost.
const MATCHING_BUDGET: usize = 1_000_000;

#[derive(Clone, Debug)]
pub enum Node<'a> {
    /// A token of text, or a JSON number, boolean or null.
    Word(&'a [u8]),
    String(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<(String, Node<'a>)>),
}

/// `any_order` is how many levels of these nodes may come in any order.
pub fn equal(rules: &Comparison, expected: &Node, actual: &Node, any_order: u8) -> bool {
    let same_text = |x: &[u8], y: &[u8]| x == y || rules.ignore_case && x.eq_ignore_ascii_case(y);
    match (expected, actual) {
        (Node::Word(x), Node::Word(y)) => {
            same_text(x, y)
                || rules
                    .tolerance
                    .is_some_and(|tolerance| tolerance.accepts(x, y))
        }
        (Node::String(x), Node::String(y)) => same_text(x.as_bytes(), y.as_bytes()),
        (Node::List(xs), Node::List(ys)) if xs.len() == ys.len() => match any_order {
            0 => xs.iter().zip(ys).all(|(x, y)| equal(rules, x, y, 0)),
            _ => unmatched(rules, xs, ys, any_order - 1).0.is_empty(),
        },
        (Node::Object(xs), Node::Object(ys)) if xs.len() == ys.len() => xs
            .iter()
            .zip(ys)
            .all(|(x, y)| x.0 == y.0 && equal(rules, &x.1, &y.1, 0)),
        _ => false,
    }
}

/// Sorts the `any_order` outer levels, so that equal nodes look alike and lists can be merged.
pub fn normalise(rules: &Comparison, node: &mut Node, any_order: u8) {
    if let (Node::List(items), 1..) = (node, any_order) {
        items
            .iter_mut()
            .for_each(|item| normalise(rules, item, any_order - 1));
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
    any_order: u8,
) -> Leftovers<'a> {
    let alike = |x: &Node, y: &Node| equal(rules, x, y, any_order);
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
    // Items whose own order is any_order are compared by a matching too, word against word.
    let cost = |items: &mut dyn Iterator<Item = &Node>| -> usize {
        items
            .map(|item| if any_order > 0 { words(item) } else { 1 })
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
                    && partner[y].is_some_and(|other| augment(other, edges, partner, seen))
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
