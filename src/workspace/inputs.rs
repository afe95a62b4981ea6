//! The files that a verdict depends on: what `--watch` and `--changed` look at, shards agree on,
//! and a measured time limit is remembered by. A program's share of them is what its build's key
//! is made from.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::{
    Data, Origin, Plan, Problem, Settings, Solution, Workspace, alternatives, is_clutter, pairing,
};
use crate::build::{BuildRequest, Builder, Profile};
use crate::path::UserPath;

#[derive(Default, PartialEq)]
pub struct Inputs {
    /// Some do not exist: a file's absence matters as much as its text.
    paths: BTreeSet<PathBuf>,
    /// Those of the paths whose every file counts. Other folders are toolchains' and libraries'.
    trees: BTreeSet<PathBuf>,
    /// Folders where tests lie among who knows what, a log of this very command perhaps.
    shared: BTreeSet<PathBuf>,
}

/// A file's path, identity, size and time of change.
pub type Stamp = (PathBuf, [i64; 4]);

impl Inputs {
    /// What the plans' verdicts depend on.
    pub fn of(workspace: &Workspace, builder: &Builder, plans: &[Plan]) -> Result<Self> {
        let mut inputs = Self::default();
        for Plan {
            problem, solutions, ..
        } in plans
        {
            inputs.add_problem(workspace, builder, problem)?;
            for solution in solutions {
                inputs.add_solution(builder, problem, solution)?;
            }
        }
        Ok(inputs)
    }

    /// The part that all of a problem's solutions share.
    pub fn add_problem(
        &mut self,
        workspace: &Workspace,
        builder: &Builder,
        problem: &Problem,
    ) -> Result<&mut Self> {
        self.paths.extend(
            workspace
                .root()
                .map(|root| root.join(Settings::FILE).to_path_buf()),
        );
        problem
            .read_from
            .iter()
            .for_each(|path| self.add_tree(path));
        if let Origin::Lone(source) = &problem.origin {
            self.shared.insert(source.folder().to_path_buf());
            let sides = source.folder().entries()?.into_iter();
            let is_used = |side: &UserPath| {
                problem
                    .cases
                    .iter()
                    .any(|case| matches!(&case.input, Data::File(file) if file.starts_with(side)))
            };
            sides
                .filter(|side| side.is_dir() && is_used(side))
                .for_each(|side| self.add_tree(&side));
            for data in problem
                .cases
                .iter()
                .flat_map(|case| case.answer.iter().chain([&case.input]))
            {
                if let Data::File(file) = data {
                    self.paths.insert(file.to_path_buf());
                }
            }
        }
        for source in problem
            .check
            .programs()
            .iter()
            .chain(problem.flow.interactor())
        {
            self.add_build(builder, problem.jury_build(source))?;
        }
        Ok(self)
    }

    /// The part that is one solution's own.
    pub fn add_solution(
        &mut self,
        builder: &Builder,
        problem: &Problem,
        solution: &Solution,
    ) -> Result<&mut Self> {
        self.add_build(
            builder,
            problem.solution_build(&solution.source, Profile::Normal),
        )
    }

    fn add_build(&mut self, builder: &Builder, request: BuildRequest<'_>) -> Result<&mut Self> {
        self.add_tree(&request.source.path);
        self.paths.extend(builder.inputs(request)?);
        Ok(self)
    }

    pub fn add_tree(&mut self, path: &Path) {
        self.paths.insert(path.to_owned());
        self.trees.insert(path.to_owned());
    }

    /// Every path, with the links below it and whatever those lead to.
    pub fn paths(&self) -> Vec<PathBuf> {
        let below = self
            .trees
            .iter()
            .flat_map(|tree| WalkDir::new(tree).follow_links(true));
        let links = below.filter_map(|entry| match entry {
            Ok(entry) => entry.path_is_symlink().then(|| entry.into_path()),
            Err(broken_link) => broken_link.path().map(Path::to_owned),
        });
        let paths = self.paths.iter().cloned().chain(links);
        paths
            .flat_map(|path| path.canonicalize().into_iter().chain([path]))
            .collect()
    }

    /// The files that exist now.
    pub fn stamps(&self) -> BTreeSet<Stamp> {
        let walk = |folder, depth| {
            let entries = WalkDir::new(folder)
                .max_depth(depth)
                .follow_links(true)
                .into_iter();
            // cph keeps its tests in hidden files.
            let counts = |entry: &walkdir::DirEntry| {
                entry.depth() == 0
                    || !is_clutter(entry.file_name())
                    || entry.path().extension() == Some("prob".as_ref())
            };
            entries
                .filter_entry(counts)
                .flatten()
                .map(walkdir::DirEntry::into_path)
        };
        let below = self.trees.iter().flat_map(|tree| walk(tree, usize::MAX));
        let tests = self.shared.iter().flat_map(|folder| walk(folder, 1));
        let files = below
            .chain(tests.filter(|file| may_be_test(file)))
            .chain(self.paths.iter().cloned());
        let stamp = |path: PathBuf| {
            let file = path.metadata().ok().filter(|file| file.is_file())?;
            Some((
                path,
                [
                    file.ino() as i64,
                    file.len() as i64,
                    file.mtime(),
                    file.mtime_nsec(),
                ],
            ))
        };
        files.filter_map(stamp).collect()
    }
}

/// Whether a file beside a source could be one of its tests. `output.txt` may be a program's own.
fn may_be_test(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_test = |pair: &pairing::Pair<'_>| pair.is_surely_a_test() || !pair.inputs.is_empty();
    pairing::pair([&*name]).iter().any(is_test) || name.ends_with(alternatives::EXTENSION)
}
