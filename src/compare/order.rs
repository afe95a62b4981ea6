//! Sorts the parts of an answer whose order does not count, so that equal answers look alike.

use std::cmp::Ordering;

use super::node::{Kind, Node};
use super::{Comparison, Levels, number};

/// A list up to this many bytes long is sorted through an index, which can be many times as large.
const INDEXED: usize = if cfg!(test) { 8 } else { 64 << 10 };

/// Sorts the lists at the `free` levels of a node's text, and the members of every object.
pub fn normalise(rules: &Comparison, text: &mut [u8], kind: Kind, free: Levels) {
    if kind == Kind::Member {
        let (key, value) = Node { text, kind }.entry();
        let (start, kind) = (key.len() + 1, value.kind);
        return normalise(rules, &mut text[start..], kind, Levels::NONE);
    }
    let may_hold_objects = || kind == Kind::Array && text.contains(&b'{');
    if !(kind == Kind::Object || kind.is_list() && (free != Levels::NONE || may_hold_objects())) {
        return;
    }
    let end = text.len() - kind.margin();
    let body = &mut text[kind.margin()..end];
    let mut at = 0;
    while at < body.len() {
        let item = kind.first_of(&body[at..]);
        let (length, item_kind) = (item.text.len(), item.kind);
        normalise(rules, &mut body[at..at + length], item_kind, free.inner());
        at += length + 1;
    }
    if kind == Kind::Object || free.has_first() {
        sort(rules, body, kind);
    }
}

/// A merge sort of the items' own bytes, which needs no more room than one copy of them.
fn sort(rules: &Comparison, body: &mut [u8], kind: Kind) {
    let separator = [kind.separator()];
    let mut ends = kind.items_of(body).scan(0, |start, item| {
        *start += item.text.len() + 1;
        Some(*start - 1)
    });
    // The last separator before the middle or, after one huge item, the first of all.
    let Some(first) = ends.next().filter(|&end| end < body.len()) else {
        return;
    };
    let middle = (body.len() > INDEXED).then(|| {
        ends.take_while(|&end| end <= body.len() / 2)
            .last()
            .unwrap_or(first)
    });
    let mut sorted = Vec::with_capacity(body.len() + 1);
    let mut push = |item: Node| {
        sorted.extend_from_slice(item.text);
        sorted.extend_from_slice(&separator);
    };
    if let Some(middle) = middle {
        let (left, right) = body.split_at_mut(middle);
        sort(rules, left, kind);
        sort(rules, &mut right[1..], kind);
        let mut xs = all_items(kind, left).peekable();
        for y in all_items(kind, &right[1..]) {
            while let Some(x) = xs.next_if(|&x| order(rules, x, y).is_le()) {
                push(x);
            }
            push(y);
        }
        xs.for_each(push);
    } else {
        let mut items = Vec::from_iter(all_items(kind, body));
        items.sort_by(|&a, &b| order(rules, a, b));
        items.into_iter().for_each(push);
    }
    body.copy_from_slice(&sorted[..body.len()]);
}

/// Unlike a whole text, a part of one may end with an empty line.
fn all_items(kind: Kind, part: &[u8]) -> impl Iterator<Item = Node<'_>> {
    let ends_empty = kind == Kind::RunLines && part.last().is_none_or(|&last| last == b'\n');
    kind.items_of(part)
        .chain(ends_empty.then(|| kind.first_of(b"")))
}

pub fn order(rules: &Comparison, a: Node, b: Node) -> Ordering {
    match a.kind {
        _ if a.kind != b.kind => a.kind.cmp(&b.kind),
        _ if a.text == b.text => Ordering::Equal,
        Kind::Word if rules.tolerance.is_some() => by_value(rules, a.text, b.text),
        // Without a tolerance any consistent order will do, and a line's is cheapest whole.
        Kind::Tokens | Kind::Runs if rules.tolerance.is_none() => by_text(rules, a.text, b.text),
        Kind::Word | Kind::String => by_text(rules, a.text, b.text),
        Kind::Member => {
            let (a, b) = (a.entry(), b.entry());
            a.0.cmp(b.0).then_with(|| order(rules, a.1, b.1))
        }
        _ => {
            let (mut xs, mut ys) = (a.items(), b.items());
            loop {
                match (xs.next(), ys.next()) {
                    (Some(x), Some(y)) => match order(rules, x, y) {
                        Ordering::Equal => {}
                        unequal => return unequal,
                    },
                    (x, y) => return x.is_some().cmp(&y.is_some()),
                }
            }
        }
    }
}

fn by_text(rules: &Comparison, a: &[u8], b: &[u8]) -> Ordering {
    if rules.ignore_case {
        let lower = u8::to_ascii_lowercase;
        a.iter().map(lower).cmp(b.iter().map(lower))
    } else {
        a.cmp(b)
    }
}

fn by_value(rules: &Comparison, a: &[u8], b: &[u8]) -> Ordering {
    let is_plain =
        |word: &[u8]| word.len() <= 15 && word[0] != b'0' && word.iter().all(u8::is_ascii_digit);
    if is_plain(a) && is_plain(b) {
        return (a.len(), a).cmp(&(b.len(), b));
    }
    match (number::parse(a), number::parse(b)) {
        // Integers too large for an f64 to tell apart are still ordered, by their digits.
        (Some(x), Some(y)) if x == y && x.abs() >= 1e15 => a.cmp(b),
        (None, None) => by_text(rules, a, b),
        (x, y) => x.partial_cmp(&y).expect("numbers are finite"),
    }
}
