//! Changes several of a workspace's folders together, and clears up after a change that was killed.
//!
//! What is new is written in hidden folders beside where it belongs, and then renamed into place.
//! A journal lists the renames for as long as they are half done, so whoever finds one undoes them.
//! Two locks, which end with their process, tell the living from the dead: each hidden folder's
//! own, and the workspace's, which is held to make such a folder, to rename and to clear up.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::path::UserPath;
use crate::workspace::{Workspace, write_atomically};

const PREFIX: &str = ".import-";
const JOURNAL: &str = ".importing.json";

/// A folder for work in progress. It goes when this is dropped, or else with the next import.
pub struct HiddenFolder {
    pub path: UserPath,
    folder: TempDir,
    _lock: File,
}

impl HiddenFolder {
    /// `parent` is the workspace's root or one of its three folders.
    pub fn new(workspace: &Workspace, parent: &UserPath) -> Result<Self> {
        let _workspace = lock(workspace.root()?)?;
        let folder = fs::create_dir_all(parent)
            .and_then(|()| TempDir::with_prefix_in(PREFIX, parent))
            .with_context(|| format!("cannot write in {parent}"))?;
        let path = parent.join(folder.path());
        Ok(Self {
            _lock: lock(&path)?,
            path,
            folder,
        })
    }
}

fn lock(folder: &UserPath) -> Result<File> {
    let file = File::open(folder).with_context(|| format!("cannot read {folder}"))?;
    // On a file system with no locks, nothing is ever taken for abandoned.
    _ = file.lock();
    Ok(file)
}

fn is_abandoned(folder: &Path) -> bool {
    File::open(folder).is_ok_and(|file| file.try_lock().is_ok())
}

/// One file or folder taking its place. The paths start from the workspace's root.
#[derive(Serialize, Deserialize)]
struct Move {
    /// The hidden folder that holds `new` before, and `old` after.
    stage: PathBuf,
    new: PathBuf,
    old: PathBuf,
    place: PathBuf,
    /// Of what is new, to tell it from anything that the user has put in its place since.
    inode: u64,
}

impl Move {
    fn make(&self, root: &Path) -> io::Result<()> {
        let place = root.join(&self.place);
        fs::create_dir_all(place.parent().unwrap_or(root))?;
        if place.symlink_metadata().is_ok() {
            fs::rename(&place, root.join(&self.old))?;
        }
        fs::rename(root.join(&self.new), place)
    }

    /// Undoes as much as was done, unless that would destroy a change made after `since`.
    fn undo(&self, root: &Path, since: SystemTime) -> Result<()> {
        let [new, old, place] = [&self.new, &self.old, &self.place].map(|path| root.join(path));
        if (place.symlink_metadata()).is_ok_and(|it| it.ino() == self.inode) {
            for entry in WalkDir::new(&place) {
                ensure!(entry?.metadata()?.modified()? <= since, "it has changed");
            }
            fs::rename(&place, new)?;
        }
        if old.symlink_metadata().is_ok() {
            ensure!(place.symlink_metadata().is_err(), "it has changed");
            fs::rename(old, place)?;
        }
        Ok(())
    }

    fn stays_inside(&self) -> bool {
        let paths = [&self.stage, &self.new, &self.old, &self.place];
        let mut parts = paths.into_iter().flat_map(|path| path.components());
        parts.all(|part| matches!(part, Component::Normal(_)))
            && self.stage.to_string_lossy().contains(PREFIX)
    }
}

pub struct Transaction<'a> {
    workspace: &'a Workspace,
    stages: Vec<HiddenFolder>,
    moves: Vec<Move>,
}

impl<'a> Transaction<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            stages: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// An empty folder on the same file system as `destination`.
    pub fn stage(&mut self, destination: &UserPath) -> Result<UserPath> {
        let stage = HiddenFolder::new(self.workspace, &destination.folder())?;
        let folder = stage.path.join("new");
        self.stages.push(stage);
        fs::create_dir(&folder).with_context(|| format!("cannot write {destination}"))?;
        Ok(folder)
    }

    /// `new` is a folder from [`Self::stage`], or something in one.
    pub fn put(&mut self, new: &UserPath, place: &UserPath) -> Result<()> {
        let root = self.workspace.root()?;
        let inside = |path: &Path| path.strip_prefix(root).map(Path::to_owned);
        let stage = self.stages.iter().find(|it| new.starts_with(&it.path));
        let stage = inside(&stage.expect("it was staged").path)?;
        self.moves.push(Move {
            new: inside(new)?,
            old: stage.join(format!("old-{}", self.moves.len())),
            place: inside(place)?,
            inode: new.symlink_metadata()?.ino(),
            stage,
        });
        Ok(())
    }

    /// `check` has the last word, when no other import can come between. Returns notices.
    pub fn commit(self, check: impl FnOnce() -> Result<()>) -> Result<Vec<String>> {
        let root = self.workspace.root()?;
        let _workspace = lock(root)?;
        let notices = undo_journal(root)?;
        check()?;
        let journal = root.join(JOURNAL);
        write_atomically(&journal, &serde_json::to_vec(&self.moves)?, true)?;
        let make = |step: &Move| {
            let unwritten = || format!("cannot write {}", root.join(&step.place));
            step.make(root).with_context(unwritten)
        };
        if let Err(error) = self.moves.iter().try_for_each(make) {
            let undone = undo(root, &self.moves, SystemTime::now());
            if undone.is_err() {
                // The journal stays too, so the next import tries again.
                self.stages.into_iter().for_each(|it| _ = it.folder.keep());
                return Err(error);
            }
            return Err(undone?.into_iter().fold(error, anyhow::Error::context));
        }
        fs::remove_file(&journal).with_context(|| format!("cannot remove {journal}"))?;
        Ok(notices)
    }
}

/// Undoes an import that was killed as it renamed, and removes dead imports' hidden folders.
/// Returns notices.
pub fn clear_leftovers(workspace: &Workspace) -> Result<Vec<String>> {
    let root = workspace.root()?;
    let _workspace = lock(root)?;
    let mut notices = undo_journal(root)?;
    let parents = workspace.folders("")?.into_array();
    for parent in parents.iter().chain([root]) {
        for path in parent.entries()? {
            let is_ours = path.name().starts_with(PREFIX) && path.is_dir() && !path.is_symlink();
            if !is_ours || !is_abandoned(&path) {
                continue;
            }
            if has_unlisted_old(&path) {
                let kept = keep(&path)?;
                notices.push(format!("{kept} has what an interrupted import set aside"));
            } else if let Err(error) = fs::remove_dir_all(&path) {
                notices.push(format!("cannot remove {path}, left by an import: {error}"));
            }
        }
    }
    Ok(notices)
}

/// Version 0.1 wrote no journal, so there is no telling where its `.replaced-N` belong.
fn has_unlisted_old(stage: &Path) -> bool {
    let mut entries = WalkDir::new(stage).into_iter().flatten();
    entries.any(|it| it.file_name().as_encoded_bytes().starts_with(b".replaced-"))
}

/// Gives a hidden folder a name under which nothing removes it.
fn keep(stage: &UserPath) -> Result<UserPath> {
    let kept = (stage.folder()).join(stage.name().replacen(PREFIX, ".set-aside-", 1));
    fs::rename(stage, &kept).with_context(|| format!("cannot rename {stage}"))?;
    Ok(kept)
}

fn undo_journal(root: &UserPath) -> Result<Vec<String>> {
    let journal = root.join(JOURNAL);
    let since = match journal.metadata().and_then(|file| file.modified()) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        since => since.with_context(|| format!("cannot read {journal}"))?,
    };
    let damaged = || format!("{journal}, left by an interrupted import, is damaged: remove it");
    let moves: Vec<Move> = serde_json::from_slice(&fs::read(&journal)?).with_context(damaged)?;
    ensure!(moves.iter().all(Move::stays_inside), damaged());
    let mut notices = undo(root, &moves, since)?;
    notices.insert(0, "an import that was interrupted is undone".to_owned());
    Ok(notices)
}

/// Removes the journal too. Returns a notice for each thing that could not be put back.
fn undo(root: &UserPath, moves: &[Move], since: SystemTime) -> Result<Vec<String>> {
    let failed = |step| Some((step, Move::undo(step, root, since).err()?));
    let failures: Vec<_> = moves.iter().rev().filter_map(failed).collect();
    let mut notices = Vec::new();
    for (step, why) in failures {
        let (stage, place) = (root.join(&step.stage), root.join(&step.place));
        notices.push(format!("{place} is not put back as it was: {why}"));
        if root.join(&step.old).symlink_metadata().is_ok() {
            notices.push(format!("{} has what the import set aside", keep(&stage)?));
        }
    }
    let journal = root.join(JOURNAL);
    fs::remove_file(&journal).with_context(|| format!("cannot remove {journal}"))?;
    Ok(notices)
}
