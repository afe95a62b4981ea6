//! Takes the facts that values, lines or points differ from each other.

use super::claims::Claim;
use super::comparisons::Comparison;
use super::facts::Trait;
use super::layout::{Part, fields_of};
use super::members::EACH;
use super::rules::Rules;
use super::term::{Function, Name, Term};
use crate::statement::regex;

impl Rules<'_> {
    pub fn take_distinct(&mut self, subjects: &[Term], claim: &Claim) -> Option<()> {
        if let [Term::Call(Function::Tuple, first), ..] = subjects {
            let running = Vec::from_iter(first.iter().map(|it| {
                it.name()
                    .map_or(it.clone(), |it| Term::Name(Name::plain(&it.base)))
            }));
            let columns = self.fields(&running, claim, false)?;
            return self.take_distinct_columns(columns);
        }
        let are_strings = matches!(subjects, [Term::Call(Function::Abs, _)]);
        let fields = self.fields(subjects, claim, are_strings)?;
        let (lists, singles): (Vec<usize>, Vec<usize>) = fields
            .iter()
            .partition(|&&it| self.layout.fields[it].length.is_some());
        let mut names = subjects.iter().flat_map(Term::names);
        let is_one_row = subjects.len() > 1
            && names.all(|it| it.indices[..].first().is_some_and(|it| it == "i"));
        match (&lists[..], &singles[..]) {
            ([], [column]) => self.take_distinct_columns(vec![*column]),
            ([], _) => {
                let pairs = singles
                    .iter()
                    .enumerate()
                    .flat_map(|(at, &b)| singles[..at].iter().map(move |&a| (a, b)));
                let unequal = |(a, b)| Comparison::of(Term::Field(a), '≠', Term::Field(b));
                self.comparisons.extend(pairs.map(unequal));
                // The language cannot say that two columns share no value.
                let is_repeated = |&it: &usize| self.repeats_in_a_test(&self.layout.fields[it]);
                let is_over_lines = singles.iter().any(is_repeated)
                    && regex!(r"(?i)…|(^|that )all\b").is_match(&claim.sentence);
                let can_differ = |&it: &usize| !self.is_text(it) || self.is_letter(it);
                (!is_over_lines && singles.iter().all(can_differ)).then_some(())
            }
            ([list], _) if self.is_text(*list) && self.is_letter(*list) => {
                self.known[*list].traits.push(Trait::Letters);
                Some(())
            }
            ([list], _)
                if self.is_list(*list) || is_one_row || !self.declared_in(claim).is_empty() =>
            {
                self.known[*list].traits.push(Trait::Distinct);
                Some(())
            }
            ([grid], []) => self.take_distinct_cells(*grid),
            _ => None,
        }
    }

    pub fn take_distinct_cells(&mut self, grid: usize) -> Option<()> {
        let once = (EACH.to_owned(), '≤', Term::Integer(1));
        self.known[grid].counts.push(once);
        (!self.is_text(grid)).then_some(())
    }

    pub fn take_distinct_columns(&mut self, columns: Vec<usize>) -> Option<()> {
        let field = |at: usize| &self.layout.fields[at];
        let is_column = |&it: &usize| {
            field(it).length.is_none()
                && !field(it).scope.is_empty()
                && field(it).scope == field(columns[0]).scope
        };
        columns.iter().all(is_column).then_some(())?;
        self.distinct_columns.push(columns);
        Some(())
    }

    /// Two columns may also be a position and a weight, so their names must be those of coordinates.
    pub fn take_places(&mut self, claim: &Claim) -> Option<()> {
        let Some(&(pair, _)) = self.column_pairs().first() else {
            let list = [Term::Name(Name::plain("§"))];
            return (self.take_single_points()).or_else(|| self.take_distinct(&list, claim));
        };
        let names = pair.map(|it| self.layout.fields[it].name.base.to_lowercase());
        matches!(&*names.concat(), "xy" | "yx" | "rc" | "ab").then(|| self.take_points(claim))?
    }

    /// "No road is listed twice", where `count` is the number of roads. With more than two values
    /// on a line, the words do not tell which of them make a road.
    pub fn take_counted(&mut self, count: &[Term], claim: &Claim) -> Option<()> {
        let count = Term::Field(*self.fields(count, claim, false)?.first()?);
        if self.edges().is_some_and(|it| *it.1 == count) {
            self.graph.push(Trait::Single);
            return Some(());
        }
        let mut repeats = self
            .layout
            .repeats()
            .into_iter()
            .filter(|it| *it.0 == count);
        match (repeats.next(), repeats.next()) {
            (Some((_, line @ ([Part::Field(_)] | [Part::Field(_), Part::Field(_)]))), None) => {
                self.distinct_columns.push(fields_of(line));
                Some(())
            }
            (None, _) => self.take_distinct(&[Term::Name(Name::plain("§"))], claim),
            _ => None,
        }
    }

    /// Points such as `x_A y_A`, which are on no repeated line of their own.
    fn take_single_points(&mut self) -> Option<()> {
        let is_named = |at: usize, axis: char| {
            let field = &self.layout.fields[at];
            field.length.is_none()
                && !self.repeats_in_a_test(field)
                && field.name.base.to_lowercase().contains(axis)
        };
        let ys = (1..self.known.len()).filter(|&it| is_named(it - 1, 'x') && is_named(it, 'y'));
        let point =
            |y: usize| Term::Call(Function::Tuple, vec![Term::Field(y - 1), Term::Field(y)]);
        let points = Vec::from_iter(ys.map(point));
        for (at, later) in points.iter().enumerate() {
            let unequal = |it: &Term| Comparison::of(it.clone(), '≠', later.clone());
            self.comparisons.extend(points[..at].iter().map(unequal));
        }
        (points.len() > 1).then_some(())
    }

    pub fn take_points(&mut self, claim: &Claim) -> Option<()> {
        let pairs = Vec::from_iter(self.column_pairs_in_a_test().into_iter().map(|it| it.0));
        let near = [self.declared_in(claim), self.declared_before(claim)].concat();
        let Some(&[x, y]) = pairs
            .iter()
            .find(|it| near.contains(&it[0]))
            .or(pairs.first())
        else {
            return self.take_single_points();
        };
        // The language cannot say that two lists share no point.
        let is_x = |at: usize| self.layout.fields[at].name.base.contains(['x', 'X']);
        let may_be_meant = |other: usize| other < x || other > x && !near.contains(&x);
        (!is_x(x) || !pairs.iter().any(|it| may_be_meant(it[0]) && is_x(it[0]))).then_some(())?;
        let z = Some(y + 1).filter(|&it| {
            self.layout
                .fields
                .get(it)
                .is_some_and(|it| it.name.base.eq_ignore_ascii_case("z"))
        });
        self.distinct_columns
            .push(Vec::from_iter([x, y].into_iter().chain(z)));
        Some(())
    }
}
