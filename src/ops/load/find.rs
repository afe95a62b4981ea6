//! From what the user typed to problems, and the files named for each.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::found::{Found, solution};
use super::tie;
use super::{Purpose, Selection};
use crate::language::Source;
use crate::ops::Context;
use crate::path::UserPath;
use crate::workspace::{Catalogue, is_package};

impl Selection {
    /// The problems named, or else the workspace's. `None` if files are named.
    pub(super) fn problems_to_verify(&self, cx: Context<'_>) -> Result<Option<Vec<String>>> {
        let name = |target: &PathBuf| target.to_string_lossy().into_owned();
        Ok(match &self.targets[..] {
            [] if is_package(&cx.workspace().base) => Some(vec![".".to_owned()]),
            [] => Some(cx.workspace().problem_ids()?),
            [first, ..] if names_a_file(cx, first) => None,
            problems => Some(problems.iter().map(name).collect()),
        })
    }

    pub(super) fn find(&self, cx: Context<'_>, purpose: Purpose) -> Result<Vec<Found>> {
        let (workspace, here) = (cx.workspace(), &cx.workspace().base);
        if let Purpose::Verify { .. } = purpose
            && let Some(problems) = self.problems_to_verify(cx)?
        {
            return problems.iter().map(|it| Found::new(cx, it)).collect();
        }
        let by_path = |target: &PathBuf| Found::new(cx, &target.to_string_lossy());
        match &self.targets[..] {
            [] if is_package(here) => Ok(vec![Found::new(cx, ".")?]),
            [] => match workspace.problem_of(here) {
                Some(id) => Ok(vec![Found::new(cx, &id)?]),
                None => {
                    let file = workspace.saved_last().context("name a problem or a source file to judge: `arbiter list` shows the problems")?;
                    cx.notice(format!("{file} was saved last"));
                    Self {
                        targets: vec![file.to_path_buf()],
                        ..self.clone()
                    }
                    .find_by_files(cx)
                }
            },
            [first, ..] if names_a_file(cx, first) => self.find_by_files(cx),
            [first, files @ ..] => {
                let mut found = by_path(first)?;
                if let [file] = files {
                    tie::apply_markers(cx, &mut found.problem, &cx.path(file))?;
                }
                for file in files {
                    found.named.push(solution(
                        cx,
                        &found.problem,
                        file,
                        self.overrides.language.as_deref(),
                    )?);
                }
                Ok(vec![found])
            }
        }
    }

    fn find_by_files(&self, cx: Context<'_>) -> Result<Vec<Found>> {
        let catalogue = Catalogue::of(cx.workspace());
        let mut all: Vec<Found> = Vec::new();
        for target in &self.targets {
            let file = cx.path(target);
            ensure!(file.exists(), "{file} does not exist");
            let search = self.overrides.tests.is_none();
            let mut found = tie::problem_of(cx, &catalogue, &file, search)?;
            let solution = solution(
                cx,
                &found.problem,
                target,
                self.overrides.language.as_deref(),
            )?;
            let is_same = |known: &&mut Found| {
                known.is_like(&found) || !search && known.problem.id == found.problem.id
            };
            match all.iter_mut().find(is_same) {
                Some(known) => known.named.push(solution),
                None => {
                    found.named.push(solution);
                    all.push(found);
                }
            }
        }
        Ok(all)
    }
}

/// Whether a folder has any sign of a problem, in whatever format or state.
pub(super) fn may_be_problem(cx: Context<'_>, path: &UserPath) -> bool {
    const SIGNS: [&str; 5] = [
        "problem.yaml",
        "problem.toml",
        "problem.xml",
        "submissions",
        "data/secret",
    ];
    let may_have = |name: &&str| path.join(name).try_exists().unwrap_or(true);
    cx.workspace().problem_of(path).is_some() || path.is_dir() && SIGNS.iter().any(may_have)
}

/// Whether an argument can only be a problem or a source file, and not the name of a case.
pub fn is_target(cx: Context<'_>, target: &Path) -> bool {
    cx.workspace().has_problem(&target.to_string_lossy())
        || names_a_file(cx, target)
        || cx.path(target).is_dir()
}

pub(super) fn names_a_file(cx: Context<'_>, target: &Path) -> bool {
    let (workspace, file) = (cx.workspace(), cx.path(target));
    let is_source =
        file.is_file() || !file.exists() && workspace.languages.of_file(&file).is_some();
    // A problem's own folders stand for the problem, whatever they hold.
    let is_program = || {
        let inside = workspace
            .relative(&file)
            .map(|inside| inside.iter().count());
        file.is_dir()
            && !is_package(&file)
            && !(workspace.problem_of(&file).is_some() && inside == Some(2))
            && Source::of_folder(&file, &workspace.languages).is_some()
    };
    (is_source || is_program()) && !workspace.has_problem(&target.to_string_lossy())
}
