//! Looks ahead, so that a number is chosen where the rest of the input can still be completed.
//!
//! Conditions such as `n*m <= 1e6` are taken to be monotone in each number, so their edge is found
//! by bisection. Those that plainly are not (`!=`, `%`) are met by trying the neighbours.

use super::expr::{Expr, Operator, Var};
use super::rules::{Condition, Kind, Node, Relation, Set};
use super::state::WalkState;

const NEIGHBOURS: i128 = 1024;
/// How many values one look ahead may try, as it backtracks.
const FUEL: u32 = 500;

pub fn meets_conditions(state: &WalkState<'_>, var: Var) -> bool {
    state.rules.variables[var]
        .conditions
        .iter()
        .all(|condition| {
            let (left, right) = state.projected_sides(condition);
            condition.relation.holds(left, right)
        })
}

fn is_monotone(condition: &Condition) -> bool {
    let is_remainder = |part: &Expr| matches!(part, Expr::Binary(Operator::Remainder, ..));
    condition.relation != Relation::Unequal
        && !condition.left.any(&is_remainder)
        && !condition.right.any(&is_remainder)
}

/// The last value on the way from `good` to `bad` that passes the test.
pub fn bisect(mut good: i128, mut bad: i128, mut passes: impl FnMut(i128) -> bool) -> i128 {
    while good.abs_diff(bad) > 1 {
        let middle = good.midpoint(bad);
        if passes(middle) {
            good = middle
        } else {
            bad = middle
        }
    }
    good
}

/// The variable's bounds, narrowed by its monotone conditions; `None` if nothing is left.
pub fn range(state: &mut WalkState<'_>, var: Var) -> Option<(i128, i128)> {
    let variable = &state.rules.variables[var];
    let (mut low, mut high) =
        Some(state.range(&variable.bounds)).filter(|(low, high)| low <= high)?;
    for condition in variable
        .conditions
        .iter()
        .filter(|condition| is_monotone(condition))
    {
        let relations = match &condition.relation {
            Relation::Equal => &[Relation::AtMost, Relation::AtLeast],
            other => std::slice::from_ref(other),
        };
        for relation in relations {
            let mut holds = |value| {
                state.values[var] = value;
                let (left, right) = state.projected_sides(condition);
                relation.holds(left, right)
            };
            match (holds(low), holds(high)) {
                (true, true) => {}
                (true, false) => high = bisect(low, high, holds),
                (false, true) => low = bisect(high, low, holds),
                (false, false) => return None,
            }
        }
    }
    Some((low, high))
}

/// The value closest to `target` that meets the variable's own conditions.
fn allowed_near(
    state: &mut WalkState<'_>,
    var: Var,
    (low, high): (i128, i128),
    target: i128,
) -> Option<i128> {
    if let Some(Set::Numbers(members)) = &state.rules.variables[var].bounds.set {
        let mut members = members.clone();
        members.sort_by_key(|member| member.abs_diff(target));
        return members.into_iter().find(|&member| {
            state.values[var] = member;
            (low..=high).contains(&member) && meets_conditions(state, var)
        });
    }
    (0..=NEIGHBOURS.min(high.saturating_sub(low)))
        .flat_map(|distance| {
            [
                target.saturating_sub(distance),
                target.saturating_add(distance),
            ]
        })
        .filter(|value| (low..=high).contains(value))
        .find(|&value| {
            state.values[var] = value;
            meets_conditions(state, var)
        })
}

/// A few values likely to work if any does: the least ones, the greatest, and some between.
fn likely_values((low, high): (i128, i128)) -> impl Iterator<Item = i128> {
    let steps = [0, 1, 2, 16, 256]
        .into_iter()
        .map(move |step| low.saturating_add(step));
    steps.take_while(move |&value| value < high).chain([high])
}

/// A value near `target` that meets the variable's conditions and, if possible, keeps `rest` feasible.
pub fn nearest(
    state: &mut WalkState<'_>,
    var: Var,
    range: (i128, i128),
    target: i128,
    rest: &[Node],
) -> Option<i128> {
    let mut works =
        |value| allowed_near(state, var, range, value).is_some() && can_complete(state, rest);
    let mut value = target;
    if !works(target)
        && let Some(anchor) = likely_values(range).find(|&value| works(value))
    {
        value = bisect(anchor, target, works);
    }
    allowed_near(state, var, range, value)
}

/// Whether values were found for `nodes`, trying only the first of each repetition.
pub fn can_complete(state: &mut WalkState<'_>, nodes: &[Node]) -> bool {
    let mut fuel = FUEL;
    search(state, nodes, &mut fuel)
}

fn search(state: &mut WalkState<'_>, nodes: &[Node], fuel: &mut u32) -> bool {
    let Some((node, rest)) = nodes.split_first() else {
        return true;
    };
    let possible = match &node.kind {
        Kind::Number(var) => {
            let Some(range) = range(state, *var) else {
                return false;
            };
            return likely_values(range).any(|value| {
                *fuel = fuel.saturating_sub(1);
                *fuel > 0
                    && allowed_near(state, *var, range, value).is_some()
                    && search(state, rest, fuel)
            });
        }
        Kind::Array(array) => first_entry(state, &array.length, |state| {
            let (low, high) = state.range(&array.bounds);
            low <= high
        }),
        Kind::Repeat(repeat) => first_entry(state, &repeat.count, |state| {
            search(state, &repeat.body, fuel)
        }),
        Kind::Choice(options) => options.iter().any(|it| search(state, &it.nodes, fuel)),
    };
    possible && suppose_array(state, node) && search(state, rest, fuel)
}

/// Gives an array that is still to come its least items and its greatest totals, which leave the
/// most room for what they bound. `false` if a total can have no value.
pub fn suppose_array(state: &mut WalkState<'_>, node: &Node) -> bool {
    let rules = state.rules;
    if let Some(item) = node.item.filter(|&it| rules.variables[it].is_indexed) {
        state.suppose(item, state.evaluate(&rules.variables[item].bounds.low));
    }
    rules.totals_of(node).all(|(total, _)| {
        range(state, total)
            .is_some_and(|range| allowed_near(state, total, range, range.1).is_some())
    })
}

fn first_entry(
    state: &mut WalkState<'_>,
    length: &Expr,
    is_possible: impl FnOnce(&mut WalkState<'_>) -> bool,
) -> bool {
    let Ok(length) = usize::try_from(state.evaluate(length)) else {
        return false;
    };
    state.enter(length);
    let possible = length == 0 || is_possible(state);
    state.leave();
    possible
}
