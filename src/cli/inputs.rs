//! The files and folders that verdicts depend on: what `--changed` watches, and shards agree on.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::Session;
use crate::build::Profile;
use crate::workspace::{Checker, Problem, Settings, Solution, Workspace};

pub struct Inputs<'a> {
    session: &'a Session<'a>,
}

impl<'a> Inputs<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Self { session }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.session.workspace
    }

    /// The folders of its description and of its tests.
    pub fn folders(&self, problem: &Problem) -> Result<[PathBuf; 2]> {
        let folders = self.workspace().folders(&problem.id)?;
        let description = problem.package.clone().unwrap_or(folders.problem);
        Ok([description, problem.tests.clone()])
    }

    /// What the verdicts of all its solutions depend on.
    pub fn of_problem(&self, problem: &Problem) -> Result<Vec<PathBuf>> {
        let mut paths = vec![self.workspace().root()?.join(Settings::FILE)];
        for folder in self.folders(problem)? {
            let entries = WalkDir::new(&folder).follow_links(true).into_iter();
            paths.extend(entries.filter_map(|entry| match entry {
                Ok(entry) => entry.path_is_symlink().then(|| entry.into_path()),
                Err(broken_link) => broken_link.path().map(Path::to_owned),
            }));
            paths.push(folder);
        }
        let checkers = match &problem.check.checker {
            Checker::Programs(programs) => &programs[..],
            Checker::Compare(_) => &[],
        };
        for source in checkers.iter().chain(&problem.check.interactor) {
            paths.extend(self.session.builder.inputs(problem.jury_build(source))?);
        }
        Ok(with_link_targets(paths))
    }

    /// What its verdict depends on, besides its problem's inputs.
    pub fn of_solution(&self, problem: &Problem, solution: &Solution) -> Result<Vec<PathBuf>> {
        let order = problem.solution_build(&solution.source, Profile::Normal);
        self.session.builder.inputs(order).map(with_link_targets)
    }
}

fn with_link_targets(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let targets: Vec<_> = paths.iter().flat_map(|path| path.canonicalize()).collect();
    paths.extend(targets);
    paths
}
