//! One file's plan, together with a listing of the files that it was read from.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, thread};

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::Xxh3;

use super::bell::Bell;
use crate::cancel::Cancel;
use crate::event::Event;
use crate::language::Source;
use crate::ops::{Context, Invocation, Purpose, Selection, Session, describe};
use crate::path::UserPath;
use crate::verdict::Verdict;
use crate::workspace::{Aide, Case, Inputs, Plan, Problem, Stamp};
use crate::{practice, text};

pub struct Loaded {
    pub session: Session,
    pub selection: Selection,
    pub plan: Plan,
    pub notices: Vec<String>,
    /// What holds the contestant's own cases, in a practice contest.
    own_part: Option<Problem>,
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
        let mut inputs = Inputs::of(&session.workspace, &session.builder, &plans)?;
        if let Some(own) = own_part(&session, &plans[0])? {
            inputs.add_problem(&session.workspace, &session.builder, &own)?;
        }
        let listing = inputs.stamps();
        let (session, mut plans, notices) = load()?;
        Ok(Self {
            own_part: own_part(&session, &plans[0])?,
            session,
            selection,
            plan: plans.remove(0),
            notices,
            inputs,
            listing,
        })
    }

    pub fn source(&self) -> &Source {
        &self.plan.solutions[0].source
    }

    /// The problem through which a case is changed or, with `None`, a new one is added.
    pub fn keeper_of(&self, case: Option<&Case>) -> Result<&Problem> {
        let keeps = |own: &&Problem| match case {
            Some(case) => own.cases.iter().any(|it| it.name == case.name),
            None => self.plan.problem.is_in_contest,
        };
        let keeper = self
            .own_part
            .as_ref()
            .filter(keeps)
            .unwrap_or(&self.plan.problem);
        keeper.ensure_changeable().map(|()| keeper)
    }

    /// Whether stress has a generator, or a description that is stated or can be drafted.
    pub fn has_inputs(&self) -> Result<bool> {
        let generators = self
            .session
            .workspace
            .aides(&self.source().path, Aide::Generator)?;
        let is_described =
            |cx: Context<'_>| describe::stated_or_drafted(cx, &self.plan.problem).is_ok();
        Ok(!generators.is_empty() || self.session.run(&|_| {}, &Cancel::default(), is_described))
    }

    /// The solution is still the template, so there is nothing to judge yet.
    pub fn is_untouched(&self) -> bool {
        let (problem, Source { path, language }) = (&self.plan.problem, self.source());
        let template = self
            .session
            .workspace
            .template(language, problem.signature());
        template.is_ok_and(|it| text::read(path).is_ok_and(|text| text == problem.fill(&it)))
    }

    /// Keeps the verdict for [`Self::recall`]. Without it, the file only looks unjudged.
    pub fn remember(&self, verdict: Verdict) {
        let note = serde_json::to_vec(&(self.fingerprint(), verdict)).unwrap_or_default();
        let file = note_on(&self.session, &self.source().path);
        file.parent().map(fs::create_dir_all);
        _ = fs::write(file, note);
    }

    /// The last verdict on `file`, if nothing that it depends on has changed since.
    pub fn recall(session: &Session, file: &UserPath, cancel: &Cancel) -> Option<Verdict> {
        let note = fs::read(note_on(session, file)).ok()?;
        let (fingerprint, verdict): (u64, _) = serde_json::from_slice(&note).ok()?;
        let now = Self::read(&session.invocation, None, file, cancel).ok()?;
        (now.fingerprint() == fingerprint).then_some(verdict)
    }

    fn fingerprint(&self) -> u64 {
        let facts = (&self.listing, self.plan.cases.len());
        BuildHasherDefault::<Xxh3>::default().hash_one(facts)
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

    pub(super) fn wait_for_change(&self, cancel: &Cancel) {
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

fn own_part(session: &Session, plan: &Plan) -> Result<Option<Problem>> {
    practice::own_part(
        &session.workspace,
        &plan.problem,
        &plan.solutions[0].source.path,
    )
}

fn note_on(session: &Session, file: &UserPath) -> PathBuf {
    session.builder.note(&("last verdict", &**file))
}
