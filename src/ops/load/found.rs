//! A problem that has been found, with the files named for it.

use std::path::Path;

use anyhow::{Result, bail};

use crate::language::Source;
use crate::ops::Context;
use crate::workspace::{Markers, Problem, Solution};
use crate::{practice, text};

/// A problem, the files named for it, and what its reader had to say.
pub(super) struct Found {
    pub problem: Problem,
    pub named: Vec<Solution>,
    /// Its own solutions are wanted even if files are named.
    pub has_own_solutions: bool,
    /// Those of the named files, which the problem has been given.
    pub markers: Markers,
    /// What to do about a marker of theirs that matches nothing.
    pub unmatched: Option<String>,
    pub notices: Vec<String>,
}

impl Found {
    pub fn new(cx: Context<'_>, target: &str) -> Result<Self> {
        let mut notices = Vec::new();
        let mut problem = cx.workspace().problem(target, &mut notices)?;
        practice::hide(cx.workspace(), &mut problem, &mut notices);
        Ok(Self::of(problem, notices))
    }

    pub fn of(problem: Problem, notices: Vec<String>) -> Self {
        Self {
            problem,
            named: Vec::new(),
            has_own_solutions: false,
            markers: Markers::default(),
            unmatched: None,
            notices,
        }
    }

    pub fn with_own_solutions(self) -> Self {
        Self {
            has_own_solutions: true,
            ..self
        }
    }

    /// Whether the files of both are judged on the same cases, in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.problem, &other.problem);
        (&own.id, &own.tests) == (&others.id, &others.tests)
            && self.markers.has_same_settings(&other.markers)
    }
}

/// A file by its path, or one of the problem's solutions by its name, in `language` if one is given.
pub fn solution(
    cx: Context<'_>,
    problem: &Problem,
    given: &Path,
    language: Option<&str>,
) -> Result<Solution> {
    let (workspace, file) = (cx.workspace(), cx.path(given));
    let real = file.canonicalize().ok();
    let is_meant = |solution: &&Solution| match &real {
        Some(real) => solution
            .source
            .path
            .canonicalize()
            .is_ok_and(|own| own == *real),
        None => Path::new(&solution.name) == given,
    };
    let language = language.map(|name| workspace.languages.named(name).cloned());
    match (
        problem.solutions.iter().find(is_meant).cloned(),
        language.transpose()?,
    ) {
        (Some(mut own), language) => {
            own.source.language = language.unwrap_or(own.source.language);
            Ok(own)
        }
        (None, _) if real.is_none() => {
            let names = problem.solutions.iter().map(|solution| &*solution.name);
            bail!(
                "{} does not exist.{}",
                given.display(),
                text::did_you_mean(&file.name(), names)
            )
        }
        (None, Some(language)) => Solution::load(
            workspace,
            Source {
                path: file,
                language,
            },
        ),
        (None, None) => Solution::load(workspace, Source::new(&file, &workspace.languages)?),
    }
}
