//! Writes drafts to a workspace, all or nothing.
//!
//! Everything is first written in hidden folders beside where it belongs, and then renamed into
//! place. If a rename fails, the earlier ones are undone.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::draft::Files;
use super::{Allowance, Draft};
use crate::cancel::Cancel;
use crate::path::UserPath;
use crate::workspace::{Data, Folders, Workspace, is_package};

/// With `force`, a problem's description and tests are replaced whole. Its solutions are replaced
/// only file by file, so the user's own stay.
pub fn install(
    workspace: &Workspace,
    drafts: &[Draft],
    force: bool,
    cancel: &Cancel,
) -> Result<()> {
    check(workspace, drafts, force)?;
    let mut transaction = Transaction::default();
    for draft in drafts {
        let folders = workspace.folders(&draft.id)?;
        let mut helpers = draft.helpers.clone();
        if !draft.is_package {
            let manifest = toml::to_string(&draft.manifest)?;
            helpers.insert("problem.toml".into(), manifest.as_bytes().into());
        }

        let tests = transaction.stage(&folders.tests, &draft.tests, cancel)?;
        let solutions = transaction.stage(&folders.solutions, &draft.solutions, cancel)?;
        let problem = transaction.stage(&folders.problem, &helpers, cancel)?;
        let moves = &mut transaction.moves;
        if !keeps_description(draft, &folders) {
            moves.push((problem, folders.problem));
        }
        if folders.solutions.is_dir() {
            let names = draft.solutions.keys();
            moves.extend(names.map(|name| (solutions.join(name), folders.solutions.join(name))));
        } else {
            moves.push((solutions, folders.solutions));
        }
        // Last, so that not even a power cut leaves tests to be judged without their checker.
        moves.push((tests, folders.tests));
    }
    cancel.check()?;
    transaction.commit()
}

fn keeps_description(draft: &Draft, folders: &Folders) -> bool {
    draft.is_only_tests && folders.problem.is_dir() && !is_package(&folders.problem)
}

fn check(workspace: &Workspace, drafts: &[Draft], force: bool) -> Result<()> {
    let (mut ids, mut allowance) = (BTreeSet::new(), Allowance::default());
    for draft in drafts {
        let id = &draft.id;
        Draft::check_id(id)?;
        ensure!(ids.insert(id), "two of its problems are called {id}");
        let folders = workspace.folders(id)?;
        let solutions = draft.solutions.keys();
        let solutions = solutions.map(|name| folders.solutions.join(name));
        let is_file = |path: &&UserPath| !path.is_dir();
        let described = Some(&folders.problem).filter(|_| !keeps_description(draft, &folders));
        let whole = described.into_iter().chain([&folders.tests]);
        let whole = whole.chain(Some(&folders.solutions).filter(is_file));
        for place in whole.cloned().chain(solutions) {
            let is_free = match place.read_dir() {
                Ok(mut entries) => entries.next().is_none(),
                Err(_) => place.symlink_metadata().is_err(),
            };
            ensure!(
                is_free || force,
                "{} exists: choose another name with --id, or replace it with --force",
                place
            );
        }
        for (name, data) in draft.helpers.iter().chain(&draft.tests) {
            let Data::File(path) = data else { continue };
            allowance.take(&name.to_string_lossy(), path.metadata()?.len())?;
            for replaced in [&folders.problem, &folders.tests] {
                ensure!(
                    !replaced.canonicalize().is_ok_and(|it| path.starts_with(it)),
                    "it lies in {}, which the import would replace: move it out first",
                    replaced
                );
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Transaction {
    /// They hold what is new and, after the commit, what it replaced.
    stages: Vec<TempDir>,
    moves: Vec<(PathBuf, UserPath)>,
}

impl Transaction {
    /// Writes `files` in a folder on the same file system as `destination`.
    fn stage(&mut self, destination: &UserPath, files: &Files, cancel: &Cancel) -> Result<PathBuf> {
        let stage = hidden_folder_in(&destination.folder())?;
        let folder = stage.path().join("new");
        self.stages.push(stage);
        fs::create_dir(&folder)?;
        for (name, data) in files {
            write(data, &folder.join(name), cancel)
                .with_context(|| format!("cannot write {}", destination.join(name)))?;
        }
        Ok(folder)
    }

    fn commit(self) -> Result<()> {
        let mut done = Vec::new();
        for (index, (new, place)) in self.moves.iter().enumerate() {
            let old = new.with_file_name(format!(".replaced-{index}"));
            let mut rename = |from: &Path, to: &Path| {
                fs::create_dir_all(to.parent().unwrap_or(to))?;
                fs::rename(from, to).map(|()| done.push((from.to_owned(), to.to_owned())))
            };
            let set_aside = match place.symlink_metadata() {
                Ok(_) => rename(place, &old),
                Err(_) => Ok(()),
            };
            if let Err(error) = set_aside.and_then(|()| rename(new, place)) {
                let mut undoing = done.iter().rev();
                if undoing.any(|(from, to)| fs::rename(to, from).is_err()) {
                    // What was set aside must not be deleted along with them.
                    self.stages.into_iter().for_each(|stage| _ = stage.keep());
                }
                return Err(error).context(format!("cannot write {}", place));
            }
        }
        Ok(())
    }
}

pub(super) fn hidden_folder_in(parent: &UserPath) -> Result<TempDir> {
    fs::create_dir_all(parent)
        .and_then(|()| TempDir::with_prefix_in(".import-", parent))
        .with_context(|| format!("cannot write in {}", parent))
}

fn write(data: &Data, path: &Path, cancel: &Cancel) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = File::create_new(path)?;
    match data {
        Data::File(from) => {
            let unreadable = || format!("cannot read {}", from);
            copy(
                &mut File::open(from).with_context(unreadable)?,
                file,
                cancel,
            )
        }
        Data::Bytes(bytes) => copy(&mut &bytes[..], file, cancel),
    }
    .map(drop)
}

/// Copies in steps, so that Ctrl-C is heeded while there is still time to clear up.
pub(super) fn copy(from: &mut impl Read, mut to: File, cancel: &Cancel) -> Result<u64> {
    const STEP: u64 = 4 << 20;
    let mut size = 0;
    loop {
        cancel.check()?;
        match io::copy(&mut from.take(STEP), &mut to)? {
            0 => return Ok(size),
            copied => size += copied,
        }
    }
}
