//! The problems that belong with the one being worked on: its contest, or else its neighbours.

use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;

use super::{Context, load};
use crate::language::Source;
use crate::path::UserPath;
use crate::practice::{self, Contest, Practice, Span};
use crate::units::Points;
use crate::workspace::{Catalogue, Solution, Workspace, labels_of, write_atomically};

/// A source file, and when it was saved.
pub type Saved = (UserPath, SystemTime);

#[derive(Default)]
pub struct Board {
    /// Of the contest.
    pub name: Option<String>,
    pub entries: Vec<Entry>,
    pub practice: Option<Score>,
}

pub struct Entry {
    pub id: String,
    /// With the folders that it lies in, as the sites' verdicts name it.
    pub full_id: String,
    /// Its letter in a contest, or else its id.
    pub label: String,
    /// Its solutions, the one saved last first.
    pub files: Vec<UserPath>,
    /// In a practice contest, what its submissions have come to.
    pub submitted: Option<Submitted>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Submitted {
    pub is_solved: bool,
    pub rejected: usize,
    /// By the IOI's rules, once something has been submitted.
    pub points: Option<Points>,
}

/// Where a practice contest stands.
#[derive(Serialize)]
pub struct Score {
    /// `None` once it is over.
    pub remaining: Option<Span>,
    pub solved: usize,
    pub penalty: u64,
    /// By the IOI's rules, what has been earned and the most there is.
    pub points: Option<(Points, Points)>,
}

impl Board {
    /// `sources` are the workspace's, latest first.
    pub fn around(workspace: &Workspace, file: &UserPath, sources: &[Saved]) -> Result<Self> {
        let mut files = Vec::from_iter(sources.iter().map(|(file, _)| file));
        files.extend(Some(file).filter(|file| !files.contains(file)));
        if let Ok(practice) = Practice::of(workspace) {
            let history = practice.history()?;
            let own = (history.contests.iter())
                .find(|it| file.starts_with(practice.contest_folder(it.number())));
            if let Some(contest) = own {
                return Ok(Self::of_practice(contest, file, &files));
            }
        }

        let entry = |(id, files): (String, _)| Entry {
            label: String::new(),
            full_id: String::new(),
            id,
            files,
            submitted: None,
        };
        let siblings = Catalogue::of(workspace).siblings(file, &files)?;
        let mut entries = Vec::from_iter(siblings.into_iter().map(entry));
        let own = entries.iter().find(|entry| entry.files.contains(file));
        let contest = workspace.contest_of(own.map_or("", |it| &it.id))?;
        if let Some((_, ids)) = &contest {
            entries.retain(|entry| ids.contains(&entry.id));
            entries.sort_by_key(|entry| ids.iter().position(|id| *id == entry.id));
        }
        let labels = labels_of(entries.iter().map(|it| &*it.id));
        for (entry, label) in entries.iter_mut().zip(labels) {
            (entry.label, entry.full_id) = (label, workspace.id_by_place(&entry.files[0]));
        }
        Ok(Self {
            name: contest.map(|(name, _)| name),
            entries,
            practice: None,
        })
    }

    fn of_practice(contest: &Contest, file: &UserPath, files: &[&UserPath]) -> Self {
        let entry = |score: practice::ProblemScore<'_>| {
            let is_own = |other: &&UserPath| {
                other.parent() == file.parent()
                    && contest.problem_of_file(other) == Some(score.problem)
            };
            let points = score.points.as_ref().filter(|it| !it.groups.is_empty());
            Entry {
                id: score.problem.to_owned(),
                full_id: score.problem.to_owned(),
                label: score.letter.to_string(),
                files: files.iter().copied().filter(is_own).cloned().collect(),
                submitted: Some(Submitted {
                    is_solved: score.solved.is_some(),
                    rejected: score.rejected,
                    points: points.map(|it| it.score),
                }),
            }
        };
        Self {
            name: Some(format!("Practice {}", contest.number())),
            entries: contest.standings().map(entry).collect(),
            practice: Some(Score {
                remaining: contest.is_running.then(|| contest.remaining()),
                solved: contest.solved(),
                penalty: contest.penalty(),
                points: contest.points(),
            }),
        }
    }

    pub fn position(&self, file: &UserPath) -> Option<usize> {
        self.entries.iter().position(|it| it.files.contains(file))
    }

    pub fn is_running(&self) -> bool {
        (self.practice.as_ref()).is_some_and(|score| score.remaining.is_some())
    }
}

/// The first of `files` that is meant to pass or, failing that, the first.
pub fn main_file<'a>(workspace: &Workspace, files: &'a [UserPath]) -> Option<&'a UserPath> {
    let should_pass = |file: &&UserPath| {
        Source::new(file, &workspace.languages)
            .and_then(|source| Solution::load(workspace, source))
            .is_ok_and(|solution| solution.expectation.should_pass())
    };
    files.iter().find(should_pass).or(files.first())
}

/// The solution to work on for a problem, which is started from the template if it has none.
pub fn solution_of(cx: Context<'_>, target: &str, language: Option<&str>) -> Result<UserPath> {
    let (workspace, problem) = (cx.workspace(), load::problem(cx, target)?);
    let mut files = load::files_to_work_on(cx, &problem)?;
    files.sort_by_cached_key(UserPath::saved_at);
    files.reverse();
    if let Some(file) = main_file(workspace, &files) {
        return Ok(file.clone());
    }
    let language = workspace.language_or_default(language)?;
    let (file, template) = workspace.starter_of(&problem, language)?;
    write_atomically(&file, problem.fill(&template).as_bytes(), false)?;
    Ok(file)
}

/// What to start on: the first problem still to solve in a running contest, or the file saved last.
pub fn usual_file(workspace: &Workspace, sources: &[Saved]) -> Option<UserPath> {
    let files = Vec::from_iter(sources.iter().map(|(file, _)| file.clone()));
    let last = main_file(workspace, &files)?;
    let board = Board::around(workspace, last, sources).unwrap_or_default();
    let is_open = |entry: &&Entry| entry.submitted.is_some_and(|it| !it.is_solved);
    let open = board.entries.iter().find(is_open);
    let first = open.and_then(|it| it.files.first());
    Some(first.filter(|_| board.is_running()).unwrap_or(last).clone())
}

/// The language of new solutions: the one `given`, the workspace's, the usual one of the files saved
/// last, or a template's.
pub fn usual_language(
    workspace: &Workspace,
    given: Option<&str>,
    sources: &[Saved],
) -> Option<String> {
    let language = |at: usize| Some(&*workspace.languages.of_file(&sources.get(at)?.0)?.name);
    // One problem that was easier in Python does not change the language of the next.
    let last = || {
        language(1)
            .filter(|&it| language(2) == Some(it))
            .or(language(0))
    };
    let stated = given.or(workspace.settings.language.as_deref());
    let of_template = || {
        Some(
            &*workspace
                .languages
                .of_file(workspace.templates().first()?)?
                .name,
        )
    };
    stated.or_else(last).or_else(of_template).map(str::to_owned)
}
