//! What commands work with.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::{Builder, Cache, Profile};
use crate::cancel::Cancel;
use crate::judge::Judge;
use crate::workspace::Workspace;

/// What the flags that every command takes amount to.
#[derive(Clone)]
pub struct Context {
    pub cancel: Cancel,
    jobs: Option<NonZeroUsize>,
    directory: Option<PathBuf>,
}

impl Context {
    const MOST_WORKERS: usize = 128;

    pub fn new(cancel: &Cancel, jobs: Option<NonZeroUsize>, directory: Option<PathBuf>) -> Self {
        Self {
            cancel: cancel.clone(),
            jobs,
            directory,
        }
    }

    pub fn workers(&self) -> usize {
        let jobs = self
            .jobs
            .or_else(|| std::thread::available_parallelism().ok());
        jobs.map_or(1, NonZeroUsize::get).min(Self::MOST_WORKERS)
    }

    /// The first words of a command that the user can paste where they ran this one.
    pub fn command_words(&self) -> Vec<String> {
        let directory = self
            .directory
            .iter()
            .flat_map(|directory| ["-C".to_owned(), directory.display().to_string()]);
        ["arbiter".to_owned()]
            .into_iter()
            .chain(directory)
            .collect()
    }

    /// The workspace around the working folder.
    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::find(Path::new("."))
    }

    pub fn session(&self) -> Result<Session<'_>> {
        self.session_in(self.workspace()?)
    }

    /// In the workspace around the working folder or, failing that, around the file `target`.
    pub fn session_for(&self, target: Option<&Path>) -> Result<Session<'_>> {
        let here = self.workspace()?;
        match target.filter(|target| target.is_file() && here.root().is_err()) {
            Some(file) => self.session_in(Workspace::find(&file.canonicalize()?)?),
            None => self.session_in(here),
        }
    }

    fn session_in(&self, workspace: Workspace) -> Result<Session<'_>> {
        Ok(Session {
            context: self,
            builder: Builder::new(Cache::open(workspace.settings.cache_limit)?),
            workspace,
        })
    }
}

/// A workspace, and the means to build in it.
pub struct Session<'a> {
    pub context: &'a Context,
    pub workspace: Workspace,
    pub builder: Builder,
}

impl Session<'_> {
    pub fn judge(&self) -> Judge<'_> {
        Judge {
            builder: &self.builder,
            cancel: &self.context.cancel,
            workers: self.context.workers(),
            profile: Profile::Normal,
            fail_fast: false,
            partial: false,
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if !self.context.cancel.is_raised() {
            self.builder.tidy_up();
        }
    }
}
