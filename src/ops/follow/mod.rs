//! Follows the user's work: which file they save, and when a verdict on it goes out of date.

mod bell;
mod loaded;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

pub use self::loaded::Loaded;

use self::bell::Bell;
use crate::cancel::Cancel;
use crate::path::UserPath;
use crate::workspace::Workspace;

/// An editor's save is several steps, which take less than this.
const SAVE: Duration = Duration::from_millis(10);

/// A source file, and when it was saved.
pub type Saved = (UserPath, SystemTime);

/// Calls `tell` with the sources, latest first, and the one that was saved, whenever they change
/// from `known`. Ends only when cancelled.
pub fn saves(
    workspace: &Workspace,
    known: Vec<Saved>,
    cancel: &Cancel,
    tell: impl Fn(Vec<Saved>, Option<Saved>),
) {
    let (mut known, mut bell) = (BTreeMap::from_iter(known), Bell::new());
    let (mut watched, mut rang) = (BTreeSet::new(), true);
    while !cancel.is_raised() {
        let started = Instant::now();
        let sources = workspace.sources();
        let cost = started.elapsed();
        let folders = sources
            .iter()
            .flat_map(|(file, _)| file.ancestors().skip(1));
        let folders = folders.filter(|folder| folder.starts_with(workspace.home()));
        for folder in folders.chain([&**workspace.home()]) {
            if !watched.contains(folder) {
                bell.add(folder);
                watched.insert(folder.to_owned());
            }
        }
        // Files that come together, as a contest's do, are started on from the first.
        let changed = sources.iter().filter(|it| known.get(&it.0) != Some(&it.1));
        let saved = changed.min().cloned();
        if saved.is_some() || sources.len() != known.len() {
            let was_known = saved.as_ref().is_some_and(|it| known.contains_key(&it.0));
            known = sources.iter().cloned().collect();
            watched.clear();
            tell(sources, saved);
            if was_known && !rang && !bell.has_rung() {
                bell.distrust();
            }
            continue;
        }
        rang = bell.wait(cost);
        if rang {
            thread::sleep(SAVE);
        }
    }
}

/// What [`rounds`] has to tell.
pub enum Turn {
    Loaded(Arc<Loaded>),
    /// Why the file or its problem cannot be read.
    Unreadable(String),
    /// What was loaded last is out of date.
    Changed,
}

/// Loads, waits for a change, and loads again, until cancelled.
pub fn rounds(load: impl Fn() -> Result<Loaded>, cancel: &Cancel, tell: impl Fn(Turn)) {
    const RETRY: Duration = Duration::from_millis(200);
    let mut told = None;
    while !cancel.is_raised() {
        match load().map_err(|error| format!("{error:#}")) {
            Ok(loaded) => {
                let loaded = Arc::new(loaded);
                tell(Turn::Loaded(Arc::clone(&loaded)));
                loaded.wait_for_change(cancel);
                tell(Turn::Changed);
                told = None;
                thread::sleep(SAVE);
            }
            // With no plan, there is no knowing which files to watch.
            Err(why) => {
                if told.replace(why.clone()).as_ref() != Some(&why) {
                    tell(Turn::Unreadable(why));
                }
                thread::sleep(RETRY);
            }
        }
    }
}
