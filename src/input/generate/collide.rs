//! Keys that make a hash table quadratic. Both tables hash a small integer to itself.

use std::collections::HashSet;
use std::iter;

use super::Interval;

/// The bucket counts through which libstdc++'s `unordered_map` grows.
const BUCKETS: [i128; 17] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061,
    712697, 1447153,
];

/// Keys that share one bucket: they differ by multiples of the bucket count.
///
/// A table has that count only while it holds more keys than the count before, so other keys may
/// have to come first. Of all the counts, this takes the one that costs the most steps.
pub fn in_unordered_map((low, high): Interval, length: usize, distinct: bool) -> Option<Vec<i128>> {
    let (low, length) = (low.max(0), length as i128);
    let plans = BUCKETS.iter().zip(&BUCKETS[1..]).map(|(before, &buckets)| {
        let colliding = ((high - low) / buckets + 1).min(buckets).min(length);
        let padding = (before + 1 - colliding).max(0);
        let lookups = if distinct {
            colliding
        } else {
            length - padding
        };
        let fits = padding + colliding <= length && colliding > 1;
        let steps = i128::from(fits) * colliding * (lookups - colliding / 2);
        (steps, buckets, padding, colliding)
    });
    let (_, buckets, padding, colliding) = plans.max().filter(|plan| plan.0 > 0)?;
    let mut others = (low..=high).filter(|key| (key - low) % buckets != 0);
    let chain = (0..colliding).map(|step| low + step * buckets);
    let mut keys: Vec<i128> = others.by_ref().take(padding as usize).collect();
    keys.extend(chain.clone());
    let missing = length as usize - keys.len();
    if distinct {
        keys.extend(others.take(missing));
    } else {
        keys.extend(chain.cycle().take(missing));
    }
    (keys.len() == length as usize).then_some(keys)
}

/// Keys that fill the slots which CPython's `dict` probes for one more key, and then that key again
/// and again.
pub fn in_dict((low, high): Interval, length: usize) -> Option<Vec<i128>> {
    let victim = low.max(0);
    // A table grows once it is two thirds full.
    let filled = |slots: i128| 2 * slots / 3 - 1;
    let slots = (3..40)
        .map(|bits| 1 << bits)
        .filter(|&slots| slots <= high - victim && filled(slots) < length as i128)
        .max_by_key(|&slots| filled(slots) * (length as i128 - filled(slots)))?;
    let probes = iter::successors(Some((victim % slots, victim)), |&(slot, perturb)| {
        Some(((5 * slot + (perturb >> 5) + 1) % slots, perturb >> 5))
    });
    let mut seen = HashSet::new();
    let chain = probes
        .filter(|&(slot, _)| seen.insert(slot))
        .map(|(slot, _)| victim + 1 + (slot - victim - 1).rem_euclid(slots))
        .take(filled(slots) as usize);
    Some(chain.chain(iter::repeat(victim)).take(length).collect())
}
