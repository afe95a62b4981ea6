//! Loads a selection, and tells when anything that its verdicts rest on has changed.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use super::{Invocation, Purpose, Selection, Session};
use crate::cancel::Cancel;
use crate::event::Event;
use crate::practice;
use crate::workspace::watcher::Watcher;
use crate::workspace::{Inputs, Origin, Plan, Role, Stamp};

pub struct Tracker {
    invocation: Invocation,
    pub selection: Selection,
    /// From the last reading that worked.
    inputs: Inputs,
    stamps: BTreeSet<Stamp>,
    neighbours: BTreeSet<PathBuf>,
    /// The last reading's hash, or its error.
    outcome: Result<u64, String>,
}

pub struct Reading {
    pub session: Session,
    pub plans: Vec<Plan>,
    /// What the loader had to say.
    pub events: Vec<Event>,
    pub version: Version,
}

/// The files that were read, as they then were.
pub struct Version {
    inputs: Inputs,
    stamps: BTreeSet<Stamp>,
    pub hash: u64,
}

impl Version {
    pub fn is_current(&self) -> bool {
        self.inputs.stamps() == self.stamps
    }

    pub fn uses(&self, file: &Path) -> bool {
        self.stamps.iter().any(|(path, _)| path == file)
    }

    /// Files may have been added since `earlier`, but none has changed or gone.
    pub fn extends(&self, earlier: &Self) -> bool {
        self.stamps.is_superset(&earlier.stamps)
    }
}

impl Tracker {
    pub fn new(invocation: &Invocation, selection: Selection) -> Self {
        Self {
            invocation: invocation.clone(),
            selection,
            inputs: Inputs::default(),
            stamps: BTreeSet::new(),
            neighbours: BTreeSet::new(),
            outcome: Ok(0),
        }
    }

    pub fn read(&mut self, cancel: &Cancel) -> Result<Reading> {
        let reading = self.try_read(cancel);
        self.outcome = match &reading {
            Ok(reading) => Ok(reading.version.hash),
            Err(error) => Err(format!("{error:#}")),
        };
        reading
    }

    /// The files are listed before they are read, so that no save falls between the two. Which to
    /// list is known only after reading, so a first reading is done twice.
    fn try_read(&mut self, cancel: &Cancel) -> Result<Reading> {
        loop {
            cancel.check()?;
            (self.stamps, self.neighbours) = (self.inputs.stamps(), self.inputs.neighbours());
            let mut targets = self.selection.targets.iter().map(PathBuf::as_path);
            let target = targets.rfind(|it| self.invocation.base.join(it).exists());
            let (session, events) = (Session::open(&self.invocation, target)?, Mutex::default());
            let hold = |event| Vec::push(&mut events.lock().unwrap(), event);
            let plans = session.run(&hold, cancel, |cx| self.selection.load(cx, Purpose::Judge))?;
            let inputs = self.inputs_of(&session, &plans)?;
            if inputs != self.inputs {
                self.inputs = inputs;
                continue;
            }
            let cases = Vec::from_iter(plans.iter().flat_map(|it| &it.cases).map(|it| &it.name));
            let left_out = plans.iter().flat_map(|it| &it.left_out);
            let left_out = Vec::from_iter(left_out.map(ToString::to_string));
            let facts = (&self.stamps, cases, left_out);
            let version = Version {
                hash: BuildHasherDefault::<Xxh3>::default().hash_one(facts),
                stamps: self.stamps.clone(),
                inputs,
            };
            let events = events.into_inner().unwrap();
            return Ok(Reading {
                session,
                plans,
                events,
                version,
            });
        }
    }

    fn inputs_of(&self, session: &Session, plans: &[Plan]) -> Result<Inputs> {
        let (workspace, builder) = (&session.workspace, &session.builder);
        let mut inputs = Inputs::of(workspace, builder, plans)?;
        let names_files =
            (self.selection.targets.iter()).any(|it| workspace.base.join(it).is_file());
        for plan in plans {
            let (problem, file) = (&plan.problem, &plan.solutions[0].source.path);
            // The time limit may be measured on them.
            if let Origin::Package { folder, .. } = &problem.origin {
                inputs.add_tree(&folder.join("submissions"));
            }
            if !names_files && problem.address().is_some() && workspace.has_problem(&problem.id) {
                inputs.add_tree(&workspace.folders(&problem.id)?.solutions);
            }
            // They decide no verdict, but what is checked after it.
            for role in [Role::BruteForce, Role::Generator] {
                let helpers = workspace.helpers_for(problem, file, role)?;
                helpers.iter().for_each(|it| inputs.add_tree(it));
            }
            if let Some(own) = practice::own_part(workspace, problem, file)? {
                inputs.add_problem(workspace, builder, &own)?;
            }
        }
        Ok(inputs)
    }

    fn has_changed(&mut self, cancel: &Cancel) -> bool {
        if self.inputs.stamps() != self.stamps {
            return true;
        }
        if self.outcome.is_ok() && self.inputs.neighbours() == self.neighbours {
            return false;
        }
        let before = self.outcome.clone();
        _ = self.read(cancel);
        self.outcome != before
    }

    /// Returns when the last reading is out of date, or on cancelling.
    pub fn wait(&mut self, watcher: &mut Watcher, cancel: &Cancel) {
        const RETRY: Duration = Duration::from_millis(200);
        if self.inputs != Inputs::default() {
            return Self::wait_for_any(std::slice::from_mut(self), watcher, cancel);
        }
        // No reading has worked, so there is no knowing which files to watch.
        while !cancel.is_raised() && !self.has_changed(cancel) {
            std::thread::sleep(RETRY);
        }
    }

    pub fn wait_for_any(trackers: &mut [Self], watcher: &mut Watcher, cancel: &Cancel) {
        let paths = BTreeSet::from_iter(trackers.iter().flat_map(|it| it.inputs.to_watch()));
        watcher.wait(paths, cancel, || {
            trackers.iter_mut().any(|it| it.has_changed(cancel))
        });
    }
}
