//! Reads the layout from AtCoder's picture of the input:
//!
//! ```text
//! N M
//! A_1 A_2 … A_N
//! u_1 v_1
//! ⋮
//! u_M v_M
//! ```

use super::kinds::quoted_kinds;
use super::layout::{Field, Layout, Part, array};
use super::term::{self, Name, Term};
use crate::statement::regex;

/// The most lines that one repetition takes.
const LONGEST_PERIOD: usize = 4;

#[derive(Clone)]
enum Line {
    Fields(Vec<Field>),
    /// A kind of query: its first word, and its names.
    Kind(String, Vec<Name>),
    Dots,
}

/// A sentence that is nothing but one formula.
pub fn is_line(sentence: &str) -> bool {
    regex!(r"^\$[^$≤<=]+\$$").is_match(sentence)
}

/// The likelier first: `x_1 x_2 x_3` may be three numbers or an array. `legend` may have the kinds of
/// query, if `sentences` do not.
pub fn layouts(sentences: &[String], legend: &[String]) -> Vec<Layout> {
    Vec::from_iter(
        [false, true]
            .into_iter()
            .filter_map(|joins| layout(sentences, legend, joins)),
    )
}

fn layout(sentences: &[String], legend: &[String], joins: bool) -> Option<Layout> {
    let blocks = sentences
        .split(|it| !is_line(it))
        .filter(|it| !it.is_empty());
    let blocks = blocks.map(|it| {
        it.iter()
            .map(|it| line(it, joins))
            .collect::<Option<Vec<_>>>()
    });
    let mut blocks = blocks.collect::<Option<Vec<_>>>()?.into_iter();
    let mut first = blocks.next()?;
    first.dedup_by(|a, b| matches!((a, b), (Line::Dots, Line::Dots)));
    let mut later = Vec::from_iter(blocks);
    let has_later = !later.is_empty();
    if later.is_empty() {
        let kinds =
            [sentences, legend].map(|it| Vec::from_iter(it.iter().flat_map(|it| quoted_kinds(it))));
        let kinds = kinds
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        later.push(Vec::from_iter(
            kinds
                .into_iter()
                .map(|(word, names)| Line::Kind(word, names)),
        ));
    }
    let mut layout = Layout::default();
    layout.parts = parts(&mut layout, &first, &later)?;
    // "Then T test cases follow, each in this format".
    if has_later && !first.iter().any(is_placeholder) {
        let follow = regex!(r"MATH (?:test ?cases|cases|lines|queries)\b");
        let count = sentences
            .iter()
            .find_map(|it| Term::parse(&follow.captures(it)?[1]));
        let rest = placeholder(&mut layout, &later)?;
        layout.parts.extend(match count {
            Some(count) => vec![Part::Repeat(count, rest)],
            None => rest,
        });
    }
    layout.resolved()
}

fn is_placeholder(line: &Line) -> bool {
    matches!(line, Line::Fields(fields) if matches!(&fields[..], [only] if stands_for_lines(only)))
}

/// Such as `case_i` or `query_i`.
fn stands_for_lines(field: &Field) -> bool {
    field.name.base.len() > 3 && field.length.is_none()
}

/// With `joins`, names that differ only in their last subscript are an array even without dots.
fn line(sentence: &str, joins: bool) -> Option<Line> {
    let items = term::list(sentence.trim_matches('$'))?;
    let names = || {
        items[1..]
            .iter()
            .map(|it| it.name().cloned())
            .collect::<Option<Vec<_>>>()
    };
    match items.first()? {
        _ if items.iter().all(|it| *it == Term::Dots) => return Some(Line::Dots),
        Term::Integer(number) => return Some(Line::Kind(number.to_string(), names()?)),
        Term::Quoted(word) => return Some(Line::Kind(word.clone(), names()?)),
        _ => {}
    }
    let is_same_array =
        |a: &Term, b: &Term| a.name().zip(b.name()).is_none_or(|(a, b)| a.base == b.base);
    let mut fields = Vec::new();
    for run in items.chunk_by(is_same_array) {
        if run.contains(&Term::Dots) {
            fields.push(array(run)?);
        } else if let Some(array) = short_array(run).filter(|_| joins) {
            fields.push(array);
        } else {
            let names = run
                .iter()
                .map(|it| it.name().cloned())
                .collect::<Option<Vec<_>>>()?;
            fields.extend(names.into_iter().map(|name| Field {
                name,
                ..Field::default()
            }));
        }
    }
    Some(Line::Fields(fields))
}

fn short_array(run: &[Term]) -> Option<Field> {
    let mut name = run.first()?.name().filter(|_| run.len() > 1)?.clone();
    "j".clone_into(name.indices.last_mut()?);
    Some(Field {
        length: Some(Term::Integer(run.len() as i128)),
        ..array(run).unwrap_or(Field {
            name,
            ..Field::default()
        })
    })
}

/// Lines that are all written out. Short arrays of one name are the rows of a grid.
fn fixed_parts(layout: &mut Layout, lines: &[Line]) -> Option<Vec<Part>> {
    let lines = lines.iter().map(fields).collect::<Option<Vec<_>>>()?;
    let is_fixed = |it: &Field| it.length.as_ref().is_some_and(Term::is_constant);
    let are_rows = |a: &Vec<Field>, b: &Vec<Field>| match (&a[..], &b[..]) {
        ([a], [b]) => a.name.base == b.name.base && is_fixed(a) && a.length == b.length,
        _ => false,
    };
    let mut all = Vec::new();
    for rows in lines.chunk_by(are_rows) {
        match rows {
            [first, .., last] => {
                let row = layout.add(general(&first[0], &last[0], 1));
                all.push(Part::Repeat(Term::Integer(rows.len() as i128), vec![row]));
            }
            _ => all.extend(rows.concat().into_iter().map(|it| layout.add(it))),
        }
    }
    Some(all)
}

/// `later` has the blocks that show what a `case` or a `query` is.
fn parts(layout: &mut Layout, lines: &[Line], later: &[Vec<Line>]) -> Option<Vec<Part>> {
    let Some(dots) = lines.iter().position(|it| matches!(it, Line::Dots)) else {
        return fixed_parts(layout, lines);
    };
    let (before, after) = (&lines[..dots], &lines[dots + 1..]);
    let period = (1..=LONGEST_PERIOD.min(before.len()).min(after.len()))
        .find(|&it| are_alike(&before[dots - it..], &after[..it]))?;
    let (mut start, mut end) = (dots - period, period);
    let place = running_index(&before[start..], &after[..period])?;
    let index =
        |lines: &[Line]| Term::parse(&indices(fields(&lines[0])?.first()?).get(place)?.clone());
    let is_next =
        |a: &[Line], b: &[Line]| are_alike(a, b) && index(a).map(|it| it.plus(1)) == index(b);
    while start >= period
        && is_next(
            &before[start - period..start],
            &before[start..start + period],
        )
    {
        start -= period;
    }
    while end + period <= after.len()
        && is_next(&after[end - period..end], &after[end..end + period])
    {
        end += period;
    }
    let (Term::Integer(first @ 0..=9), last) =
        (index(&before[start..])?, index(&after[end - period..])?)
    else {
        return None;
    };

    let mut all = parts(layout, &before[..start], later)?;
    let rows = before[start..start + period]
        .iter()
        .zip(&after[end - period..end]);
    let rows = rows.map(|(a, b)| {
        Some(Vec::from_iter(
            fields(a)?
                .iter()
                .zip(&fields(b)?)
                .map(|(a, b)| general(a, b, first)),
        ))
    });
    let row = rows.collect::<Option<Vec<_>>>()?.concat();
    let body = match &row[..] {
        [only] if stands_for_lines(only) => placeholder(layout, later)?,
        _ => Vec::from_iter(row.into_iter().map(|it| layout.add(it))),
    };
    all.push(Part::Repeat(last.plus(1 - first), body));
    all.extend(parts(layout, &after[end..], later)?);
    Some(all)
}

/// What a line such as `query_i` stands for.
fn placeholder(layout: &mut Layout, later: &[Vec<Line>]) -> Option<Vec<Part>> {
    let (first, rest) = later.split_first()?;
    if !matches!(first.first()?, Line::Kind(..)) {
        return parts(layout, first, rest);
    }
    let mut kinds: Vec<(String, Vec<Part>)> = Vec::new();
    for line in later.iter().flatten() {
        let Line::Kind(word, names) = line else {
            return None;
        };
        if kinds.iter().all(|it| it.0 != *word) {
            kinds.push(layout.add_kind(word.clone(), names, None));
        }
    }
    Some(vec![Part::Choice(kinds)])
}

fn fields(line: &Line) -> Option<Vec<Field>> {
    match line {
        Line::Fields(fields) => Some(fields.clone()),
        _ => None,
    }
}

fn indices(field: &Field) -> &[String] {
    &field.name.indices
}

fn are_alike(a: &[Line], b: &[Line]) -> bool {
    let bases =
        |line: &Line| fields(line).map(|it| Vec::from_iter(it.into_iter().map(|it| it.name.base)));
    a.iter()
        .zip(b)
        .all(|(a, b)| bases(a).is_some() && bases(a) == bases(b))
}

/// Which subscript differs between two repetitions.
fn running_index(a: &[Line], b: &[Line]) -> Option<usize> {
    let (a, b) = (fields(&a[0])?, fields(&b[0])?);
    indices(a.first()?)
        .iter()
        .zip(indices(b.first()?))
        .position(|(a, b)| a != b)
}

/// The field of every repetition, from that of the first and of the last.
fn general(first: &Field, last: &Field, start: i128) -> Field {
    let merged = |a: &Name, b: &Name| {
        let indices = a
            .indices
            .iter()
            .zip(&b.indices)
            .map(|(a, b)| if a == b { a.clone() } else { "i".to_owned() });
        Name {
            base: a.base.clone(),
            indices: indices.collect(),
        }
    };
    let merged_length = |length: &Term, other: &Term| {
        length.map(&|part| {
            let name = part.name()?;
            let other = other.names().into_iter().find(|it| it.base == name.base)?;
            Some(Term::Name(merged(name, other)))
        })
    };
    let length = match (&first.length, &last.length) {
        (None, None) => None,
        // The rows of a triangle grow or shrink by one.
        (None, Some(_)) => Some(Term::Position),
        (Some(a), Some(b)) if a.is_constant() && a != b => {
            Some(a.clone().plus(-1).with('+', Term::Position))
        }
        (Some(a), None) => Some(a.clone().plus(1).with('-', Term::Position)),
        (Some(a), Some(b)) => Some(merged_length(a, b)),
    };
    Field {
        name: merged(&first.name, &last.name),
        offset: if length.is_some() {
            first.offset
        } else {
            start - 1
        },
        length,
        ..Field::default()
    }
}
