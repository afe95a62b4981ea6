//! Finds the layouts that a sample allows for the names that have bounds, where the words around
//! those names are not understood.

use super::words::bounded_names;
use crate::statement::input::layout::{Field, Layout, Part};
use crate::statement::input::term::{self, Name, Term, is_running};
use crate::statement::regex;

const MOST_NAMES: usize = 12;
const MOST_BYTES: usize = 4096;
/// A search that needs more steps finds nothing, since it may have missed a second layout.
const MOST_STEPS: usize = 4000;

/// The values that have a bound or are called a string, in the order of their first mention.
pub fn fields(sentences: &[String]) -> Vec<Field> {
    let bounded = Vec::from_iter(sentences.iter().flat_map(|it| bounded_names(it)));
    let mut fields: Vec<Field> = Vec::new();
    for (at, sentence) in sentences.iter().enumerate() {
        for found in regex!(r"(\b(?:strings?|words?) )?MATH").captures_iter(sentence) {
            let groups = term::chains(&found[2])
                .into_iter()
                .flatten()
                .flat_map(|it| it.groups);
            let terms = term::list(&found[2]).unwrap_or_else(|| groups.flatten().collect());
            for name in terms.iter().flat_map(Term::names) {
                let is_text = found.get(1).is_some();
                let is_meant = |it: &Name| {
                    it == name || it.base == name.base && it.indices.iter().any(|it| is_running(it))
                };
                let name = bounded
                    .iter()
                    .find(|it| is_meant(it))
                    .or(is_text.then_some(name));
                if let Some(name) = name.filter(|it| !it.is_index())
                    && !fields.iter().any(|it| is_meant(&it.name))
                {
                    fields.push(Field {
                        name: name.clone(),
                        is_text,
                        sentence: Some(at),
                        ..Field::default()
                    });
                }
            }
        }
    }
    fields
}

/// All that fit the start of the first input. The first field may count its tests.
pub fn layouts(fields: &[Field], inputs: &[&str]) -> Vec<Layout> {
    let mut search = Search {
        lines: Vec::from_iter(inputs.iter().take(1).flat_map(|it| it.lines())),
        steps: 0,
        found: Vec::new(),
    };
    if fields.len() <= MOST_NAMES && inputs.iter().map(|it| it.len()).sum::<usize>() <= MOST_BYTES {
        search.extend(Layout::default(), fields);
    }
    let complete = search.found.iter().filter(|_| search.steps <= MOST_STEPS);
    let each = complete.flat_map(|layout| {
        let mut tests = layout.clone();
        let test = tests.parts.split_off(1);
        tests
            .parts
            .push(Part::Repeat(Term::Name(fields[0].name.clone()), test));
        [layout.clone(), tests]
    });
    each.filter_map(Layout::resolved).collect()
}

struct Search<'a> {
    lines: Vec<&'a str>,
    steps: usize,
    found: Vec<Layout>,
}

impl Search<'_> {
    fn extend(&mut self, layout: Layout, rest: &[Field]) {
        self.steps += 1;
        let fits = |mut it: Layout| it.follow_start(&self.lines).is_some();
        if self.steps > MOST_STEPS
            || !layout.parts.is_empty() && !layout.clone().resolved().is_some_and(fits)
        {
            return;
        }
        let Some(next) = rest.first() else {
            return self
                .found
                .extend(Some(layout).filter(|it| !it.parts.is_empty()));
        };
        let numbers = layout.parts.iter().filter_map(|part| match part {
            Part::Field(at) => Some(&layout.fields[*at]).filter(|it| it.length.is_none()),
            _ => None,
        });
        let numbers = Vec::from_iter(numbers.map(|it| Term::Name(it.name.clone())));
        let counts = Vec::from_iter(
            numbers
                .iter()
                .flat_map(|it| [it.clone(), it.clone().plus(-1)]),
        );
        let lengths = match dimensions(next) {
            0 => vec![None],
            1 => Vec::from_iter(counts.iter().cloned().map(Some)),
            _ => Vec::new(),
        };
        for length in lengths {
            let mut longer = layout.clone();
            let part = longer.add(Field {
                length,
                ..next.clone()
            });
            longer.parts.push(part);
            self.extend(longer, &rest[1..]);
        }
        for (line, after) in (1..=rest.len()).map(|it| rest.split_at(it)) {
            for (count, line) in counts
                .iter()
                .flat_map(|it| rows(line, &numbers).into_iter().map(move |row| (it, row)))
            {
                let mut longer = layout.clone();
                let body = Vec::from_iter(line.into_iter().map(|it| longer.add(it)));
                longer.parts.push(Part::Repeat(count.clone(), body));
                self.extend(longer, after);
            }
        }
    }
}

fn dimensions(field: &Field) -> usize {
    let running = field.name.indices.iter().filter(|it| is_running(it));
    running.map(String::len).sum()
}

/// What a repeated line with these fields can be. An array comes last, after its length if it has its own.
fn rows(line: &[Field], numbers: &[Term]) -> Vec<Vec<Field>> {
    match line.split_last() {
        Some((_, before)) if before.iter().any(|it| dimensions(it) > 1) => Vec::new(),
        Some((last, before)) if dimensions(last) > 1 => {
            let own = before.last().map(|it| Term::Name(it.name.clone()));
            let row = |length| {
                [
                    before,
                    &[Field {
                        length: Some(length),
                        ..last.clone()
                    }],
                ]
                .concat()
            };
            numbers.iter().cloned().chain(own).map(row).collect()
        }
        _ => vec![line.to_vec()],
    }
}
