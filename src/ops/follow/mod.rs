//! Follows the user's work: which file they save, and when a verdict on it goes out of date.

mod bell;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, ensure};

use self::bell::Bell;
use super::{Invocation, Purpose, Selection, Session};
use crate::cancel::Cancel;
use crate::event::Event;
use crate::path::UserPath;
use crate::workspace::{Inputs, Plan, Stamp, Workspace};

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

/// One file's plan, as its inputs stood at one moment.
pub struct Loaded {
    pub session: Session,
    pub selection: Selection,
    pub plan: Plan,
    pub notices: Vec<String>,
    inputs: Inputs,
    listing: BTreeSet<Stamp>,
}

impl Loaded {
    /// `problem` is for a file whose place does not tell.
    pub fn read(
        invocation: &Invocation,
        problem: Option<&str>,
        file: &UserPath,
        cancel: &Cancel,
    ) -> Result<Self> {
        let targets = problem.map(PathBuf::from).into_iter();
        let selection = Selection {
            targets: targets.chain([file.to_path_buf()]).collect(),
            ..Selection::default()
        };
        Self::of_selection(invocation, selection, cancel)
    }

    /// The same file, as things now stand.
    pub fn again(&self, cancel: &Cancel) -> Result<Self> {
        Self::of_selection(&self.session.invocation, self.selection.clone(), cancel)
    }

    fn of_selection(
        invocation: &Invocation,
        selection: Selection,
        cancel: &Cancel,
    ) -> Result<Self> {
        let file = selection.targets.last().map(PathBuf::as_path);
        let load = || -> Result<_> {
            let (session, notices) = (Session::open(invocation, file)?, Mutex::default());
            let keep = |event| {
                if let Event::Notice { message } = event {
                    Vec::push(&mut notices.lock().unwrap(), message);
                }
            };
            let plans = session.run(&keep, cancel, |cx| selection.load(cx, Purpose::Judge))?;
            Ok((session, plans, notices.into_inner().unwrap()))
        };
        // The listing comes before the reading that counts, so that no save falls between the two.
        let (session, plans, _) = load()?;
        let inputs = Inputs::of(&session.workspace, &session.builder, &plans)?;
        let listing = inputs.stamps();
        let (session, mut plans, notices) = load()?;
        Ok(Self {
            session,
            selection,
            plan: plans.remove(0),
            notices,
            inputs,
            listing,
        })
    }

    /// Whether the verdict depends on `file`, as it does on a module that the solution imports.
    pub fn uses(&self, file: &UserPath) -> bool {
        self.listing.iter().any(|(path, _)| **path == **file)
    }

    /// For an edit that rests on what was shown.
    pub fn ensure_current(&self) -> Result<()> {
        let is_current = self.inputs.stamps() == self.listing;
        ensure!(is_current, "the files have just changed: try again");
        Ok(())
    }

    fn wait_for_change(&self, cancel: &Cancel) {
        let mut bell = Bell::new();
        let files = self.listing.iter().map(|(path, _)| path.clone());
        let paths = Vec::from_iter(self.inputs.paths().into_iter().chain(files));
        let folders = paths.iter().flat_map(|path| path.ancestors().take(2));
        BTreeSet::from_iter(folders)
            .into_iter()
            .for_each(|folder| bell.add(folder));
        while !cancel.is_raised() {
            let started = Instant::now();
            if self.inputs.stamps() != self.listing {
                break;
            }
            bell.wait(started.elapsed());
        }
        // The kernel takes its time over closing a bell.
        thread::spawn(move || drop(bell));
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
