//! Imports a site's page: as a new problem, or to complete the one that it is the page of.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use toml_edit::{DocumentMut, TableLike};

use super::Options;
use crate::compare::{Comparison, Mode};
use crate::import::{Draft, slug};
use crate::ops::edit::Edit;
use crate::ops::{Context, load};
use crate::statement::{Sample, SitePage, Statement};
use crate::workspace::{Case, Catalogue, Checker, Layout, NewCase, Problem, Protocol, Role};

/// Whether a page is that of a problem.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Match {
    /// It has the same title, or the same samples.
    Yes,
    /// Nothing contradicts it.
    Maybe,
    No,
}

impl Match {
    pub fn of(page: &Statement, problem: &Problem) -> Self {
        let (samples, cases) = (page.cases(), &problem.cases);
        let is_known = |sample: &&Sample| cases.iter().any(|it| it.is(sample));
        let known = samples.iter().filter(is_known).count();
        let has_others = known == 0 && !samples.is_empty() && cases.iter().any(Case::is_sample);
        match (&page.title, &problem.title) {
            _ if has_others || problem.signature().is_some() || problem.settings.is_none() => {
                Self::No
            }
            (Some(a), Some(b)) if is_same_title(a, b) => Self::Yes,
            (Some(a), Some(b)) if known > 0 && is_in_two_divisions(a, b) => Self::Yes,
            // The easy and the hard version of a problem often have the same samples.
            (Some(_), Some(_)) => Self::No,
            _ if known > 0 && known == samples.len() => Self::Yes,
            _ if known > 0 || cases.is_empty() => Self::Maybe,
            _ => Self::No,
        }
    }
}

/// One of them may lack the letter of "C1. Two Sums".
fn is_same_title(a: &str, b: &str) -> bool {
    let (a, b) = (slug(a), slug(b));
    a == b || without_letter(&a, 2) == Some(&b) || without_letter(&b, 2) == Some(&a)
}

/// "A. Two Sums" of one division is "C. Two Sums" of another.
fn is_in_two_divisions(a: &str, b: &str) -> bool {
    let (a, b) = (slug(a), slug(b));
    without_letter(&a, 1).is_some_and(|it| Some(it) == without_letter(&b, 1))
}

/// The rest of a slug, if its first word has at most `longest` letters.
fn without_letter(slug: &str, longest: usize) -> Option<&str> {
    let (letter, rest) = slug.split_once('-')?;
    (letter.len() <= longest).then_some(rest)
}

pub fn import(cx: Context<'_>, page: &SitePage, id: Option<&str>, options: &Options) -> Result<()> {
    let known = match id {
        _ if options.force => None,
        Some(id) => named(cx, &page.statement, id)?,
        None => find(cx, &page.statement)?.map(|(_, problem)| problem),
    };
    if let Some(problem) = known {
        let (edit, mut notices) = complete(cx, &problem, page)?;
        notices.insert(0, edit.summary);
        notices.extend(edit.saved.map(|undo| format!("`{undo}` takes this back")));
        notices.into_iter().for_each(|it| cx.notice(it));
        return Ok(());
    }
    let mut draft = Draft::of_page(page, &[])?;
    match id {
        Some(id) => id.clone_into(&mut draft.id),
        None => ensure!(
            draft.id != Draft::UNNAMED,
            "the page has no title: give --id"
        ),
    }
    if page.statement.is_interactive {
        let command = cx.session.command(&["new", &draft.id, "--interactor"]);
        draft.note(format!("`{command}` starts an interactor"));
    }
    let usual = (cx.workspace().root()).map_or(Layout::OwnFolders, |_| Layout::Workspace);
    options.install(cx, &draft, &draft.place(cx.workspace(), usual)?)
}

/// The problem `id`, if it exists. Naming it makes up for a title that differs.
fn named(cx: Context<'_>, page: &Statement, id: &str) -> Result<Option<Arc<Problem>>> {
    let problem = load::problem(cx, id).ok();
    let Some(problem) = problem.filter(|it| it.id == id || cx.path(id).exists()) else {
        return Ok(None);
    };
    let is_known = |sample: &Sample| problem.cases.iter().any(|it| it.is(sample));
    ensure!(
        Match::of(page, &problem) != Match::No
            || !page.cases().is_empty() && page.cases().iter().all(is_known),
        "{id} exists, and its title or its samples are not this page's: choose another name with --id"
    );
    Ok(Some(problem))
}

/// The problem that surely is the page's, with the argument that names it.
pub fn find(cx: Context<'_>, page: &Statement) -> Result<Option<(String, Arc<Problem>)>> {
    let workspace = cx.workspace();
    let sources = workspace.sources_in(&workspace.base)?;
    let sources = sources.iter().filter(|it| Role::of(it).is_none());
    let names = Catalogue::of(workspace).ids()?.into_iter();
    let mut found = Vec::<(String, Arc<Problem>)>::new();
    for name in names.chain(sources.map(ToString::to_string)) {
        if let Ok(problem) = load::problem(cx.quiet(), &name)
            && Match::of(page, &problem) == Match::Yes
            && found.iter().all(|it| it.1.settings != problem.settings)
        {
            found.push((name, problem));
        }
    }
    if let [(one, _), (other, _), ..] = &found[..] {
        bail!("it could be the page of {one} or of {other}: choose with `arbiter import --id`");
    }
    Ok(found.pop())
}

/// Adds what the problem lacks, and changes nothing that it has. Also returns notices.
pub fn complete(
    cx: Context<'_>,
    problem: &Problem,
    page: &SitePage,
) -> Result<(Edit, Vec<String>)> {
    problem.ensure_changeable()?;
    let mut draft = Draft::of_page(page, &problem.sample_inputs())?;
    if problem.uses_statement() {
        // Its samples are in the statement alone.
        draft.manifest.use_statement = None;
    }
    let mut new: DocumentMut = toml::to_string(&draft.manifest)?.parse()?;
    // What another tool's file says is the user's too.
    let (own, usual) = (problem.limits, cx.workspace().settings.limits);
    let takes_rules = match problem.check.checker {
        Checker::Compare(rules) if problem.tests.is_file() => rules == Comparison::default(),
        Checker::Compare(rules) => {
            rules.mode != Mode::Exact && problem.check.protocol == Protocol::Testlib
        }
        Checker::Programs(_) => false,
    };
    let (mut places, mut added) = (Vec::<(NewCase, &Sample)>::new(), Vec::new());
    for sample in page.statement.cases() {
        if !problem.cases.iter().any(|it| it.has_input_of(sample)) {
            let taken = Vec::from_iter(places.iter().map(|it| &*it.0.name));
            let place = problem.place_next_case("sample-", &taken)?;
            place.keep_statement()?;
            places.push((place, sample));
        }
    }
    let mut change = problem.settings_change(|settings| {
        new.retain(|key, _| match key {
            "title" => problem.title.is_none(),
            "time_limit" => own.time == usual.time,
            "memory_limit" => own.memory == usual.memory,
            "check" => takes_rules && !problem.is_interactive(),
            _ => true,
        });
        add_missing(settings.as_table_mut(), new.as_table(), &mut added);
    })?;
    added.retain(|key| key != "use_statement");
    let limits = [
        (
            "time_limit",
            page.statement.time_limit.is_some_and(|it| it != own.time),
        ),
        (
            "memory_limit",
            page.statement
                .memory_limit
                .is_some_and(|it| it != own.memory),
        ),
    ];
    let kept = limits
        .iter()
        .filter(|(key, differs)| *differs && !added.iter().any(|it| it == key));
    (draft.notices)
        .extend(kept.map(|(key, _)| format!("kept your own {key}, which is not the page's")));

    for (place, Sample { input, answer }) in places {
        place.add_to(&mut change, input.as_bytes(), Some(answer.as_bytes()))?;
        added.push(place.name);
    }
    let file = Problem::statement_beside(&problem.settings_file()?);
    if problem.statement.is_none() && !file.is_present()? {
        added.push(file.to_string());
        change.create(file, page.text.as_bytes().into());
    }
    let summary = match added.is_empty() {
        true => format!("{} has all that the page gives", problem.id),
        false => format!("completed {} with {}", problem.id, added.join(", ")),
    };
    Ok((Edit::of_many(summary, change)?, draft.notices))
}

/// Copies the keys that `settings` lacks, and lists them in `added`.
fn add_missing(settings: &mut dyn TableLike, new: &dyn TableLike, added: &mut Vec<String>) {
    for (key, value) in new.iter() {
        match value.as_table_like() {
            Some(inner) => {
                let table = settings.entry(key).or_insert(toml_edit::table());
                if let Some(table) = table.as_table_like_mut() {
                    add_missing(table, inner, added);
                }
            }
            None if settings.contains_key(key) => {}
            None => {
                settings.insert(key, value.clone());
                added.push(key.to_owned());
            }
        }
    }
}
