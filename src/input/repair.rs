//! Makes values meet the rules that mention a whole array: its structure, a symmetric matrix,
//! a sum or a count.
//!
//! Neither random values nor an edit of the shrinker's would meet these by chance. Values that meet
//! them already are left as they are.

use fastrand::Rng;

use super::expr::Var;
use super::feasible;
use super::rules::{Array, Kind, Node, Origin, Set, Total, Value};
use super::state::WalkState;

/// Gives any items the array's structure. A long number gets its range, and a line no space at its ends.
pub fn array(array: &Array, items: &mut Vec<i128>) {
    array.structure.inspect(|it| it.repair(items));
    array.long.as_ref().inspect(|range| range.repair(items));
    for end in [0, items.len().saturating_sub(1)] {
        if let Some(letter) = items.get_mut(end).filter(|it| Some(**it) == array.space) {
            *letter = 0;
        }
    }
}

/// Gives a square matrix its diagonal, and copies what lies above that to below.
pub fn square(node: &Node, value: &mut Value) {
    let (Kind::Repeat(repeat), Some(array)) = (&node.kind, node.array()) else {
        return;
    };
    if !repeat.symmetric && array.diagonal.is_none() {
        return;
    }
    let mut above: Vec<&Vec<i128>> = Vec::new();
    for (index, row) in value.arrays_mut().into_iter().enumerate() {
        row[index] = array.diagonal.unwrap_or(row[index]);
        for (item, mirror) in row.iter_mut().zip(&above).filter(|_| repeat.symmetric) {
            *item = mirror[index];
        }
        above.push(row);
    }
}

/// Brings the array's sum and counts as near to what they are as their conditions, and `rest`, allow.
pub fn totals(
    state: &mut WalkState<'_>,
    node: &Node,
    value: &mut Value,
    rest: &[Node],
    rng: &mut Rng,
) {
    let (rules, Some(array)) = (state.rules, node.array()) else {
        return;
    };
    for (total, kind) in rules.totals_of(node) {
        let Some((low, high)) = feasible::range(state, total) else {
            continue;
        };
        let now = value.total(kind);
        let wanted = feasible::nearest(state, total, (low, high), now.clamp(low, high), rest);
        let change = wanted.unwrap_or(now) - now;
        match kind {
            _ if change == 0 => continue,
            Total::Sum => add(state, array, value, change, rng),
            Total::Count(counted) => recount(state, array, value, counted, change, rng),
            Total::Distinct if change < 0 => merge(value, now + change, rng),
            Total::Distinct => spread(state, array, value, (1, change), rng),
            Total::Commonest => spread(state, array, value, (now + change, i128::MAX), rng),
        }
        // The members of a set may not add up to just that, so aim past it.
        for beyond in (0..64).map(|bits| change.signum() << bits) {
            if array.bounds.set.is_none() || kind != Total::Sum {
                break;
            }
            let now = value.total(kind);
            if (low..=high).contains(&now) {
                break;
            }
            add(
                state,
                array,
                value,
                (now + beyond).clamp(low, high) - now,
                rng,
            );
        }
        for items in value.arrays_mut() {
            array.traits.order.inspect(|order| order.sort(items));
            array.structure.inspect(|it| it.repair(items));
        }
    }
}

/// Makes `change` more items equal to `counted`, but not those that another count mentions.
fn recount(
    state: &WalkState<'_>,
    array: &Array,
    value: &mut Value,
    counted: i128,
    change: i128,
    rng: &mut Rng,
) {
    let is_counted = |value| is_counted(state, array.item, value);
    let items = value.arrays_mut().into_iter().flatten();
    let mut items: Vec<_> = items
        .filter(|item| (**item == counted) == (change < 0))
        .collect();
    rng.shuffle(&mut items);
    items.sort_by_key(|item| is_counted(**item));

    let (low, high) = state.range(&array.bounds);
    let mut others: Vec<i128> = match &array.bounds.set {
        Some(Set::Numbers(members)) => members.clone(),
        _ => (low..=high).take(256).collect(),
    };
    others.retain(|&other| other != counted);
    if !others.iter().all(|&other| is_counted(other)) {
        others.retain(|&other| !is_counted(other));
    }
    for item in items.into_iter().take(change.unsigned_abs() as usize) {
        let other = rng.choice(&others).filter(|_| change < 0);
        *item = other.copied().unwrap_or(counted);
    }
}

/// Leaves only so many different values.
fn merge(value: &mut Value, wanted: i128, rng: &mut Rng) {
    let mut kept = rng.choose_multiple(value.occurrences().into_keys(), wanted as usize);
    kept.sort_unstable();
    for item in value.arrays_mut().into_iter().flatten() {
        if kept.binary_search(item).is_err() {
            *item = *rng.choice(&kept).unwrap_or(item);
        }
    }
}

/// Gives up to `changes` items whose value occurs more than `limit` times a value that occurs less.
fn spread(
    state: &WalkState<'_>,
    array: &Array,
    value: &mut Value,
    (limit, mut changes): (i128, i128),
    rng: &mut Rng,
) {
    let (low, high) = state.range(&array.bounds);
    let start = rng.i128(low..=high.max(low));
    let mut others: Box<dyn Iterator<Item = i128>> = match &array.bounds.set {
        Some(Set::Numbers(members)) => Box::new(members.iter().copied()),
        _ => Box::new((start..=high).chain(low..start)),
    };
    let (mut occurrences, mut other) = (value.occurrences(), others.next());
    let mut items = Vec::from_iter(value.arrays_mut().into_iter().flatten());
    rng.shuffle(&mut items);
    for item in items {
        if changes > 0 && occurrences[item] > limit {
            let is_free = |it: &i128| occurrences.get(it).is_none_or(|&count| count < limit);
            other = other.filter(is_free).or_else(|| others.find(is_free));
            let Some(other) = other else { return };
            *occurrences.entry(*item).or_default() -= 1;
            *occurrences.entry(other).or_default() += 1;
            (*item, changes) = (other, changes - 1);
        }
    }
}

fn is_counted(state: &WalkState<'_>, item: Var, value: i128) -> bool {
    let origin = Origin::Total {
        item,
        kind: Total::Count(value),
    };
    state.rules.variables.iter().any(|it| it.origin == origin)
}

/// Shares `change` among the items, each in proportion to how far it can move.
fn add(state: &mut WalkState<'_>, array: &Array, value: &mut Value, change: i128, rng: &mut Rng) {
    let sign = change.signum();
    let mut movable = Vec::new();
    for items in value.arrays_mut() {
        state.enter(items.len());
        let first = movable.len();
        for item in items {
            let (low, high) = state.range(&array.bounds);
            movable.push((item, if sign < 0 { low } else { high }));
            state.advance();
        }
        state.leave();
        if array.traits.distinct {
            // Those nearest the bound move first, and each stops short of the one before.
            movable[first..].sort_by_key(|(item, _)| -sign * **item);
            for (rank, (_, limit)) in (0..).zip(&mut movable[first..]) {
                *limit -= sign * rank;
            }
        }
    }
    if !array.traits.distinct {
        rng.shuffle(&mut movable);
    }
    let room: i128 = movable
        .iter()
        .map(|(item, limit)| (*limit - **item).abs())
        .sum();
    let mut left = change.abs();
    // The second pass hands out what rounding left over.
    for share in [left as f64 / room as f64, 1.0] {
        for (item, limit) in &mut movable {
            let room = (*limit - **item).abs();
            let step = ((room as f64 * share) as i128).min(room).min(left);
            let moved = array.bounds.member_toward(**item + sign * step, **item);
            left -= (moved - **item).abs();
            **item = moved;
        }
    }
}
