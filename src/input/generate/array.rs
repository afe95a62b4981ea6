//! Generates arrays, and the columns of repeated lines that have an array's traits.

use std::collections::HashMap;

use super::Interval;
use super::mix::Part;
use super::sampler::width;
use super::shape::List;
use super::{Generator, Result, dead_end};
use crate::expr::Var;
use crate::rules::{Array, Bounds, Form, Node, Set, SortOrder, Traits, Value};
use crate::{feasible, long, prime, repair};

const TRIES_FOR_A_SWAP: usize = 100;

/// A column that was drawn whole, with its first value.
#[derive(Clone, Default)]
pub struct Drawn {
    repetition: usize,
    /// Last first, down to the one for `position`. A line that is made again gets the same one.
    items: Vec<i128>,
    position: i128,
}

impl Generator<'_> {
    pub(super) fn array(&mut self, node: &Node, array: &Array) -> Result<Value> {
        let length = self.length(node, &array.length)?;
        self.turn_to(Part::Values(array.item));
        let items = if array.bounds.vary_with_position() {
            self.items_by_position(array, length)
        } else {
            let range = self.state.range(&array.bounds);
            self.items(
                &array.bounds,
                range,
                array.form.has_letters(),
                array.traits,
                length,
            )
        };
        let mut items = items.ok_or_else(|| dead_end(node, "its range has too few values"))?;
        array.traits.order.inspect(|order| order.sort(&mut items));
        self.add_marks(array, &mut items);
        repair::array(array, &mut items);
        if !self.state.rules.variables[array.item].conditions.is_empty() {
            self.meet_conditions(array, &mut items);
            array.traits.order.inspect(|order| order.sort(&mut items));
        }
        let depths = match array.form {
            Form::BinaryTree => self.sampler.depths(length),
            _ => Vec::new(),
        };
        Ok(Value::Array { items, depths })
    }

    /// Spaces, minus signs and the ends of a long range would be too rare among random letters.
    fn add_marks(&mut self, array: &Array, letters: &mut Vec<i128>) {
        let (is_edge, rng) = (self.sampler.is_edge(), &mut self.sampler.rng);
        if let Some(space) = array.space {
            letters
                .iter_mut()
                .filter(|_| rng.u8(..5) == 0)
                .for_each(|it| *it = space);
        }
        match (&array.long, letters.first_mut()) {
            (Some(range), _) if is_edge && rng.bool() => {
                letters.clone_from(&range.ends[rng.usize(..2)])
            }
            (Some(range), Some(sign)) if range.ends[0][0] == long::MINUS && rng.bool() => {
                *sign = long::MINUS
            }
            _ => {}
        }
    }

    fn items_by_position(&mut self, array: &Array, length: usize) -> Option<Vec<i128>> {
        self.state.enter(length);
        let items = (0..length).map(|_| {
            let range = Some(self.state.range(&array.bounds)).filter(|&it| width(it) > 0)?;
            self.state.advance();
            let shaped = self.shaped_by_position(range);
            let mut item = [
                shaped.unwrap_or_else(|| self.sampler.number(range, array.bounds.decimals, true))
            ];
            if array.bounds.prime {
                prime::move_onto(&mut item, range, false)?;
            }
            Some(item[0])
        });
        let items = items.collect();
        self.state.leave();
        items
    }

    /// `None` if the range has too few values. Those of a set are drawn by their places in it.
    fn items(
        &mut self,
        bounds: &Bounds,
        range: Interval,
        letters: bool,
        traits: Traits,
        length: usize,
    ) -> Option<Vec<i128>> {
        if length == 0 {
            return Some(Vec::new());
        }
        let list = List {
            range: bounds.set.as_ref().map_or(range, |set| (0, set.size() - 1)),
            letters: letters || bounds.set.is_some(),
            distinct: traits.distinct,
        };
        if width(list.range) < if list.distinct { length as i128 } else { 1 } {
            return None;
        }
        let mut items = self.sampler.items(list, bounds.decimals, length);
        if let Some(Set::Numbers(members)) = &bounds.set {
            items
                .iter_mut()
                .for_each(|item| *item = members[*item as usize]);
        }
        if bounds.prime {
            prime::move_onto(&mut items, range, traits.distinct)?;
        }
        Some(items)
    }

    /// Replaces each item that breaks a condition such as `p[i] != i`.
    fn meet_conditions(&mut self, array: &Array, items: &mut [i128]) {
        self.state.enter(items.len());
        let drifts = self.state.rules.variables[array.item].drift.is_some();
        let mut places = None;
        for index in 0..items.len() {
            let previous = items[..index].last().copied();
            self.state.set_previous(array.item, previous);
            if self.fits(array.item, index, items[index]) && !drifts {
                continue;
            }
            if array.traits.distinct && !drifts {
                let places = places.get_or_insert_with(|| items.iter().copied().zip(0..).collect());
                self.replace_distinct(array, items, index, places);
            } else if let Some((low, high)) = feasible::range(&mut self.state, array.item) {
                let gap = i128::from(array.traits.distinct);
                let range = match array.traits.order.zip(previous).filter(|_| drifts) {
                    Some((SortOrder::Ascending, it)) => ((it + gap).clamp(low, high), high),
                    Some((SortOrder::Descending, it)) => (low, (it - gap).clamp(low, high)),
                    None => (low, high),
                };
                let target = self.drifting(array.item, range);
                let target = target.unwrap_or_else(|| self.sampler.number(range, 0, true));
                let value = feasible::nearest(&mut self.state, array.item, range, target, &[]);
                items[index] = value.unwrap_or(target);
            }
        }
        self.state.leave();
    }

    /// Takes a value that is free, or else trades places. `places` says where each value is.
    fn replace_distinct(
        &mut self,
        array: &Array,
        items: &mut [i128],
        index: usize,
        places: &mut HashMap<i128, usize>,
    ) {
        let (old, range) = (items[index], self.state.range(&array.bounds));
        let nearest = feasible::nearest(&mut self.state, array.item, range, old, &[]);
        if let Some(free) = nearest.filter(|it| !places.contains_key(it)) {
            places.remove(&old);
            items[index] = free;
        } else {
            let other = (0..TRIES_FOR_A_SWAP).find_map(|_| {
                let other = self.sampler.rng.usize(..items.len());
                let fits = self.fits(array.item, index, items[other])
                    && (other > index || self.fits(array.item, other, old));
                fits.then_some(other)
            });
            let other = other.or(nearest.map(|it| places[&it])).unwrap_or(index);
            items.swap(index, other);
            places.insert(old, other);
        }
        places.insert(items[index], index);
    }

    fn fits(&mut self, item: Var, index: usize, value: i128) -> bool {
        self.state.seek(index);
        self.state.values[item] = value;
        feasible::meets_conditions(&self.state, item)
    }

    /// A value that must pass the one before. It takes only its share of the room that is left.
    pub(super) fn drifting(&mut self, var: Var, (low, high): Interval) -> Option<i128> {
        let variable = &self.state.rules.variables[var];
        let (least, greatest) = self.state.range(&variable.bounds);
        let (start, sign, room) = match variable.drift? {
            SortOrder::Ascending => (low, 1, greatest - low),
            SortOrder::Descending => (high, -1, high - least),
        };
        // The least steps are not known. A long list is too costly to start again, so it keeps more.
        let left = self.state.positions_left();
        let reserved = (left - 1) * if left > 8 { 4 } else { 1 };
        let share = ((room - reserved) / left).clamp(0, high - low);
        Some(start + sign * self.sampler.number((0, share), 0, true))
    }

    /// The next value of a sorted or distinct column, all of which is drawn with its first.
    pub(super) fn next_in_column(&mut self, var: Var, range: Interval) -> Option<i128> {
        let variable = &self.state.rules.variables[var];
        let (traits, bounds) = (variable.column, &variable.bounds);
        if traits == Traits::default() {
            return None;
        }
        let (repetition, position) = (self.state.repetition(), self.state.position());
        if self.columns[var].repetition != repetition {
            let most = if traits.distinct {
                width(range)
            } else {
                i128::MAX
            };
            let length = self.state.positions_left().min(most) as usize;
            let mut items = self.items(bounds, range, false, traits, length)?;
            traits.order.inspect(|order| order.sort(&mut items));
            items.reverse();
            self.columns[var] = Drawn {
                repetition,
                items,
                position,
            };
        }
        let column = &mut self.columns[var];
        if std::mem::replace(&mut column.position, position) != position {
            column.items.pop();
        }
        column.items.last().map(|&it| it.clamp(range.0, range.1))
    }
}
