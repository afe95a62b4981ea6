//! Reads the layout from sentences such as "Each of the next m lines contains two integers u and v".
//!
//! Words give the order of the values and what is repeated. They often leave open whether the first
//! number counts tests, so this offers several layouts, and the samples choose.

mod reader;
pub mod search;
mod words;

use super::layout::{Field, Layout, Part};
use super::term::{Name, Term, is_running};
use crate::statement::regex;

/// No real input has more, and the limit keeps the search small.
const MOST_FIELDS: usize = 60;
const MOST_DOUBTFUL: usize = 6;
const MOST_TO_WIDEN: usize = 12;

#[derive(Default)]
pub struct Layouts {
    /// The likeliest first.
    pub said: Vec<Layout>,
    /// With a length that the words do not give.
    pub widened: Vec<Vec<Layout>>,
}

/// `legend` may have the kinds of query.
pub fn layouts(sentences: &[String], legend: &[String]) -> Layouts {
    let mut layout = reader::layout(sentences, legend);
    for (at, field) in layout
        .fields
        .iter_mut()
        .enumerate()
        .filter(|it| it.1.name.base.is_empty())
    {
        field.name.base = "_".repeat(at + 1);
    }
    if layout.fields.len() > MOST_FIELDS {
        return Layouts::default();
    }
    let mentions_tests =
        regex!(r"(?i)number of (test|input data|data ?sets|sets|cases|scenarios)|test ?cases");
    let is_named_t = layout
        .fields
        .first()
        .is_some_and(|it| it.name.base.eq_ignore_ascii_case("t"));
    let has_tests = is_named_t || sentences.iter().any(|it| mentions_tests.is_match(it));

    let shortened = shortened(&layout, sentences);
    let others = [lengthened, one_on_each_line, one_item_a_line].map(|it| it(&layout));
    let widened = Vec::from_iter(widened(&layout).iter().map(|it| readings(it, has_tests)));
    let each = [layout]
        .into_iter()
        .chain(shortened)
        .chain(others.into_iter().flatten());
    let said = Vec::from_iter(each.flat_map(|it| readings(&it, has_tests)));
    Layouts { said, widened }
}

/// Words that explain a value can look like another one, as in "so there are n integers". These
/// layouts each lack one value that has no name or no bound.
fn shortened(layout: &Layout, sentences: &[String]) -> Vec<Layout> {
    fn without(parts: &[Part], field: usize) -> Vec<Part> {
        let kept = parts.iter().filter(|it| **it != Part::Field(field));
        Vec::from_iter(kept.map(|part| match part {
            Part::Repeat(count, body) => Part::Repeat(count.clone(), without(body, field)),
            other => other.clone(),
        }))
    }
    let bounded = Vec::from_iter(sentences.iter().flat_map(|it| words::bounded_names(it)));
    let is_doubtful = |field: &Field| {
        field.name.base.starts_with('_')
            || field.name.indices.is_empty() && !bounded.contains(&field.name)
    };
    let doubtful = (0..layout.fields.len())
        .rev()
        .filter(|&it| is_doubtful(&layout.fields[it]));
    Vec::from_iter(doubtful.take(MOST_DOUBTFUL).map(|field| Layout {
        parts: without(&layout.parts, field),
        is_shortened: true,
        ..layout.clone()
    }))
}

/// It has no name, or one such as `a_i`.
fn may_be_list(field: &Field) -> bool {
    let Name { base, indices } = &field.name;
    base.starts_with('_') || indices.iter().any(|it| is_running(it))
}

/// "The second line contains the heights" does not say how many. This layout has `n` of them.
fn lengthened(layout: &Layout) -> Option<Layout> {
    let fields = &layout.fields;
    let on_line_of = |at: usize| {
        fields
            .iter()
            .filter(move |it| it.sentence == fields[at].sentence)
    };
    let is_only = !fields.is_empty() && on_line_of(0).count() == 1;
    let is_count = |it: &&Field| is_only || it.name.base.eq_ignore_ascii_case("n");
    let count = Term::Name(on_line_of(0).find(is_count)?.name.clone());
    let mut changed = layout.clone();
    for (at, field) in changed.fields.iter_mut().enumerate().skip(1) {
        let is_alone = layout.parts.contains(&Part::Field(at)) && on_line_of(at).count() == 1;
        if may_be_list(field) && is_alone && !field.is_text {
            field.length.get_or_insert_with(|| count.clone());
        }
    }
    let mut pairs = changed.fields.iter().zip(fields);
    pairs.any(|(a, b)| a.length != b.length).then_some(changed)
}

/// "Then $n$ strings follow" may mean `n` lines. This layout has those for each array.
fn one_on_each_line(layout: &Layout) -> Option<Layout> {
    let mut changed = layout.clone();
    for part in &mut changed.parts {
        if let Part::Field(at) = *part
            && let Some(count) = changed.fields[at].length.take_if(|it| !it.is_constant())
        {
            *part = Part::Repeat(count, vec![Part::Field(at)]);
        }
    }
    (changed.parts != layout.parts).then_some(changed)
}

/// "The next $n$ lines contain $s_1,…,s_n$" has one of them on each line.
fn one_item_a_line(layout: &Layout) -> Option<Layout> {
    let mut changed = layout.clone();
    let taken = layout.repeats().into_iter().filter_map(|it| match *it.1 {
        [Part::Field(at)] => changed.fields[at].length.take_if(|length| length == it.0),
        _ => None,
    });
    (taken.count() > 0).then_some(changed)
}

/// "Then $n$ lines contain the matrix" does not say how many values a line has. These layouts give
/// one lone value each of the lengths that are usual. They count only if the samples allow just one.
fn widened(layout: &Layout) -> Vec<Layout> {
    let mut all = Vec::new();
    if layout.fields.len() > MOST_TO_WIDEN {
        return all;
    }
    for (at, field) in layout.fields.iter().enumerate() {
        let is_row = layout.repeats().iter().any(|it| it.1 == [Part::Field(at)]);
        let neighbours = layout
            .fields
            .iter()
            .filter(|it| it.sentence == field.sentence);
        let is_line = layout.parts.contains(&Part::Field(at)) && neighbours.count() == 1;
        if !may_be_list(field) || field.length.is_some() || !(is_row || is_line) {
            continue;
        }
        let numbers = (layout.fields[..at].iter().zip(0..))
            .filter(|(it, at)| {
                it.length.is_none() && !it.is_text && layout.parts.contains(&Part::Field(*at))
            })
            .map(|it| Term::Name(it.0.name.clone()));
        let lengths = numbers.flat_map(|it| {
            [
                it.clone().plus(-1),
                it.clone().plus(1),
                Term::Integer(2).with('*', it.clone()),
                it,
            ]
        });
        for length in lengths.chain([Term::Integer(2)]) {
            let mut wider = layout.clone();
            wider.fields[at].length = Some(length);
            all.push(wider);
        }
    }
    all
}

/// The ways in which its lines may be repeated.
fn readings(layout: &Layout, has_tests: bool) -> Vec<Layout> {
    let mut all = Vec::new();
    for (keeps_unnamed, unrolls) in [(false, false), (false, true), (true, false)] {
        let parts = simplified(layout, keeps_unnamed, unrolls);
        let mut wrapped = Vec::from_iter(wrappings(layout, &parts, 2));
        wrapped.sort_by_key(|it| has_tests != matches!(it[..], [Part::Field(_), Part::Repeat(..)]));
        all.extend(wrapped.into_iter().filter_map(|parts| {
            Layout {
                parts,
                ..layout.clone()
            }
            .resolved()
        }));
    }
    all
}

/// "Two lines" may only announce the lines that are described next, or hold one value each.
fn simplified(layout: &Layout, keeps_unnamed: bool, unrolls: bool) -> Vec<Part> {
    let each = layout.parts.iter().flat_map(|part| match part {
        Part::Repeat(_, body)
            if !keeps_unnamed
                && matches!(body[..], [Part::Field(it)] if layout.fields[it].sentence.is_none()) =>
        {
            Vec::new()
        }
        Part::Repeat(count, body) if unrolls && count.is_constant() => body.clone(),
        _ => vec![part.clone()],
    });
    each.collect()
}

/// The parts as they are, and with all that follows a number repeated so many times.
fn wrappings(layout: &Layout, parts: &[Part], depth: usize) -> Vec<Vec<Part>> {
    let mut all = vec![parts.to_vec()];
    for (at, part) in parts
        .iter()
        .enumerate()
        .take(parts.len().saturating_sub(1).min(5))
    {
        let Part::Field(field) = part else { continue };
        let Field {
            name,
            length,
            is_text,
            ..
        } = &layout.fields[*field];
        let counts = |term: &Term| term.names().contains(&name);
        let is_used = parts
            .iter()
            .any(|it| matches!(it, Part::Repeat(count, _) if counts(count)))
            || layout.fields.iter().flat_map(|it| &it.length).any(counts);
        if depth > 0 && !is_used && length.is_none() && !is_text {
            for rest in wrappings(layout, &parts[at + 1..], depth - 1) {
                all.push(
                    [
                        &parts[..=at],
                        &[Part::Repeat(Term::Name(name.clone()), rest)],
                    ]
                    .concat(),
                );
            }
        }
    }
    all
}
