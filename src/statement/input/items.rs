//! Reads how the items of a list compare with each other: `a_i≠a_j`, `r_i<l_{i+1}` and `a_1<…<a_n`.

use super::claims::Claim;
use super::comparisons::Comparison;
use super::facts::Trait;
use super::layout::Field;
use super::rules::{Previous, Rules};
use super::term::{Chain, Function, Name, Term, is_running};

impl Rules<'_> {
    /// Whether the comparison was understood, or `None` if it is not between items.
    pub fn take_between_items(
        &mut self,
        left: &Term,
        relation: char,
        right: &Term,
        claim: &Claim,
    ) -> Option<bool> {
        if let (Term::Name(this), Term::Name(other)) = (left, right) {
            let is_mirror = this.base == other.base
                && this.indices == ["i", "j"]
                && other.indices == ["j", "i"];
            if is_mirror && relation == '=' {
                let grid = self.fields(std::slice::from_ref(left), claim, false)?[0];
                self.known[grid].traits.push(Trait::Symmetric);
                return Some(true);
            }
            if let Some(()) = self.take_falling(this, relation, other) {
                return Some(true);
            }
            if let Some(()) = self.take_neighbours(this, relation, other) {
                return Some(true);
            }
        }
        (relation == '≠').then(|| self.take_unequal(left, right, claim))?
    }

    /// `a_{i+1}≤a_i`.
    fn take_falling(&mut self, next: &Name, relation: char, this: &Name) -> Option<()> {
        let positions = (&*this.indices.concat(), &*next.indices.concat());
        let are_neighbours = matches!(positions, ("i", "i+1") | ("i-1", "i"));
        (are_neighbours && this.base == next.base && "≤<".contains(relation)).then_some(())?;
        let [list] = self.layout.matching(&this.each())[..] else {
            return None;
        };
        self.take_sorted(list, Trait::Descending, relation == '<');
        Some(())
    }

    /// `a_i≤a_{i+1}` and `r_i<l_{i+1}`.
    fn take_neighbours(&mut self, this: &Name, relation: char, next: &Name) -> Option<()> {
        let are_neighbours = matches!(
            (&*this.indices.concat(), &*next.indices.concat()),
            ("i", "i+1") | ("i-1", "i") | ("ij", "ij+1") | ("j", "j+1") | ("k", "k+1")
        );
        let only = |name: &Name| match self.layout.matching(&name.each())[..] {
            [only] if are_neighbours => Some(only),
            _ => None,
        };
        let (earlier, later) = (only(this)?, only(next)?);
        let field = &self.layout.fields[later];
        let is_of_letters = self.is_text(later) && field.name.indices.is_empty();
        match relation {
            '≤' | '<' if earlier == later => {
                self.take_sorted(later, Trait::Sorted, relation == '<')
            }
            '≤' | '<' | '≠' if is_of_letters || self.is_list(later) || this.indices.len() == 2 =>
            {
                (earlier == later || field.length.is_none()).then_some(())?;
                self.known[earlier.max(later)].previous.push(Previous {
                    earlier,
                    relation,
                    later,
                });
            }
            _ => return None,
        }
        Some(())
    }

    fn take_sorted(&mut self, list: usize, order: Trait, is_strict: bool) {
        let traits = &mut self.known[list].traits;
        traits.extend(
            [order]
                .into_iter()
                .chain(is_strict.then_some(Trait::Distinct)),
        );
    }

    /// `a_i≠a_j` and `(x_i,y_i)≠(x_j,y_j)`.
    fn take_unequal(&mut self, left: &Term, right: &Term, claim: &Claim) -> Option<bool> {
        let (these, those) = (left.names(), right.names());
        let runs = |name: &Name| {
            let is_letter =
                |it: &String| is_running(it) || self.layout.is_free_letter(&it.to_lowercase());
            let is_single =
                |it: &Field| it.name == *name && !it.name.indices.iter().all(|it| is_running(it));
            !name.indices.is_empty()
                && name.indices.iter().all(is_letter)
                && !self.layout.fields.iter().any(is_single)
        };
        let is_same_field = |(a, b): (&&Name, &&Name)| {
            a.base == b.base && a.indices != b.indices && runs(a) && runs(b)
        };
        let mut pairs = these.iter().zip(&those);
        (!these.is_empty() && these.len() == those.len() && pairs.all(is_same_field))
            .then_some(())?;
        let fields = self.fields(std::slice::from_ref(left), claim, false)?;
        let is_within_row =
            these[0].indices.len() == 2 && these[0].indices[0] == those[0].indices[0];
        Some(match fields[..] {
            _ if matches!(left, Term::Call(Function::Abs, _) | Term::Binary(..)) => false,
            [only] if self.layout.fields[only].length.is_some() => {
                if !self.is_list(only) && !is_within_row {
                    return Some(self.take_distinct_cells(only).is_some());
                }
                self.known[only].traits.push(Trait::Distinct);
                true
            }
            _ => {
                let is_unordered = matches!(left, Term::Call(Function::Set, _));
                let are_edges = self.edges().is_some_and(|it| it.0[..] == fields);
                self.graph
                    .extend((is_unordered && are_edges).then_some(Trait::Single));
                (are_edges || !is_unordered) && self.take_distinct_columns(fields).is_some()
            }
        })
    }

    /// Replaces `a_1<a_2<…<a_n` in a chain by `a_i`, which it makes sorted.
    pub fn take_order(&mut self, chain: &mut Chain, claim: &Claim) -> Option<()> {
        let Chain { groups, relations } = chain;
        let Some(dots) = groups.iter().position(|it| *it == [Term::Dots]) else {
            return Some(());
        };
        let name = groups.get(dots.checked_sub(1)?)?[0].name()?.clone();
        let is_item = |group: &&Vec<Term>| {
            let own = group[0].name().filter(|_| group.len() == 1);
            own.is_some_and(|it| it.base == name.base && !it.indices.is_empty())
        };
        let start = dots - groups[..dots].iter().rev().take_while(is_item).count();
        let end = dots + groups[dots + 1..].iter().take_while(is_item).count();
        let spellings = [name.each(), Name::plain(&name.base)].map(Term::Name);
        let list = (spellings.into_iter()).find_map(|it| self.fields(&[it], claim, false))?[0];
        let first = groups[start][0].name()?.indices.last()?;
        let order = match first.ends_with(['0', '1', '2', 'i']) && !first.contains('-') {
            true => Trait::Sorted,
            false => Trait::Descending,
        };
        let is_strict = relations.get(start..end)?.iter().all(|it| *it == '<');
        self.take_sorted(list, order, is_strict);
        // `1=a_1<…<a_n=m` gives the values of both ends.
        for (item, relation, value) in [
            (start, start.wrapping_sub(1), start.wrapping_sub(1)),
            (end, end, end + 1),
        ] {
            if relations.get(relation) == Some(&'=') {
                relations[relation] = '≤';
                let [item, value] = [item, value].map(|it| groups[it][0].clone());
                self.take_comparison(Comparison::of(item, '=', value), claim)?;
            }
        }
        let each = Term::Name(self.layout.fields[list].name.clone());
        groups.splice(start..=end, [vec![each]]);
        relations.drain(start..end);
        Some(())
    }
}
