//! Writes drafts to a workspace, all or nothing.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::files::{Files, write_all};
use super::transaction::Transaction;
use super::{Allowance, Draft};
use crate::cancel::Cancel;
use crate::path::UserPath;
use crate::workspace::{Data, Folders, Workspace, is_package};

/// With `force`, a problem's description and tests are replaced whole. Its solutions are replaced
/// only file by file, so the user's own stay. Returns notices.
pub fn install(
    workspace: &Workspace,
    drafts: &[Draft],
    force: bool,
    cancel: &Cancel,
) -> Result<Vec<String>> {
    check(workspace, drafts, force)?;
    let mut transaction = Transaction::new(workspace);
    for draft in drafts {
        let folders = workspace.folders(&draft.id)?;
        let mut stage = |destination: &UserPath, files: &Files| -> Result<UserPath> {
            let folder = transaction.stage(destination)?;
            write_all(files, &folder, cancel)
                .with_context(|| format!("cannot write {destination}"))?;
            Ok(folder)
        };
        let tests = stage(&folders.tests, &draft.tests)?;
        let solutions = stage(&folders.solutions, &draft.solutions)?;
        let problem = stage(&folders.problem, &draft.description()?)?;

        if !keeps_description(draft, &folders) {
            transaction.put(&problem, &folders.problem)?;
        }
        if folders.solutions.is_dir() {
            for name in draft.solutions.keys() {
                transaction.put(&solutions.join(name), &folders.solutions.join(name))?;
            }
        } else {
            transaction.put(&solutions, &folders.solutions)?;
        }
        // Last, so that not even a power cut leaves tests to be judged without their checker.
        transaction.put(&tests, &folders.tests)?;
    }
    cancel.check()?;
    transaction.commit(|| check(workspace, drafts, force))
}

fn keeps_description(draft: &Draft, folders: &Folders) -> bool {
    draft.is_only_tests && folders.problem.is_dir() && !is_package(&folders.problem)
}

/// Refuses drafts that would replace something unasked, or are too large.
pub(super) fn check(workspace: &Workspace, drafts: &[Draft], force: bool) -> Result<()> {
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
            let is_free = if place.is_dir() {
                place.entries()?.is_empty()
            } else {
                place.symlink_metadata().is_err()
            };
            ensure!(
                is_free || force,
                "{place} exists: choose another name with --id, or replace it with --force"
            );
        }
        for (name, data) in draft.helpers.iter().chain(&draft.tests) {
            let Data::File(path) = data else { continue };
            let file = path.metadata().context(format!("cannot read {path}"))?;
            allowance.take(&name.to_string_lossy(), file.len())?;
        }
        for path in draft.sources() {
            for replaced in [&folders.problem, &folders.tests] {
                ensure!(
                    !replaced.canonicalize().is_ok_and(|it| path.starts_with(it)),
                    "it lies in {replaced}, which the import would replace: move it out first"
                );
            }
        }
    }
    Ok(())
}
