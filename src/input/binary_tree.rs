//! Binary trees, between LeetCode's level order and the form used here: the values in in-order,
//! each with a depth.
//!
//! The shallowest node of any stretch is its root. So any depths describe some tree, deleting any
//! nodes leaves a tree, and a search tree is simply a sorted array.

use std::collections::VecDeque;

type Children = [Option<usize>; 2];

/// The values in in-order and their depths, or `None` if a value hangs below a `null`.
pub fn from_level_order(slots: &[Option<i128>]) -> Option<(Vec<i128>, Vec<u32>)> {
    let mut nodes: Vec<(i128, u32, Children)> = Vec::new();
    for (slot, value) in slots.iter().enumerate() {
        let Some(value) = *value else { continue };
        let mut depth = 0;
        if let Some(child_slot) = slot.checked_sub(1) {
            let child = nodes.len();
            let (_, parent_depth, children) = nodes.get_mut(child_slot / 2)?;
            children[child_slot % 2] = Some(child);
            depth = *parent_depth + 1;
        }
        nodes.push((value, depth, [None; 2]));
    }

    let (mut items, mut depths, mut ancestors) = (Vec::new(), Vec::new(), Vec::new());
    let mut next = (!nodes.is_empty()).then_some(0);
    loop {
        while let Some(node) = next {
            ancestors.push(node);
            next = nodes[node].2[0];
        }
        let Some(node) = ancestors.pop() else {
            return Some((items, depths));
        };
        let (value, depth, [_, right]) = nodes[node];
        items.push(value);
        depths.push(depth);
        next = right;
    }
}

/// The level order, without trailing nulls.
pub fn to_level_order(items: &[i128], depths: &[u32]) -> Vec<Option<i128>> {
    let mut children: Vec<Children> = vec![[None; 2]; items.len()];
    let mut right_spine: Vec<usize> = Vec::new();
    for node in 0..items.len() {
        while let Some(deeper) = right_spine.pop_if(|top| depths[*top] > depths[node]) {
            children[node][0] = Some(deeper);
        }
        if let Some(&parent) = right_spine.last() {
            children[parent][1] = Some(node);
        }
        right_spine.push(node);
    }

    let mut slots = Vec::new();
    let mut queue = VecDeque::from([right_spine.first().copied()]);
    while let Some(slot) = queue.pop_front() {
        slots.push(slot.map(|node| items[node]));
        queue.extend(slot.into_iter().flat_map(|node| children[node]));
    }
    while slots.pop_if(|slot| slot.is_none()).is_some() {}
    slots
}
