//! What commands work with.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};

use crate::build::{Builder, Cache, Profile};
use crate::cancel::Cancel;
use crate::exec;
use crate::judge::Judge;
use crate::report;
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Problem, Solution, Workspace};

/// What the flags that every command takes amount to.
#[derive(Clone)]
pub struct Context {
    pub cancel: Cancel,
    jobs: Option<NonZeroUsize>,
    directory: Option<PathBuf>,
    lent_terminal: Arc<AtomicBool>,
}

impl Context {
    const MOST_WORKERS: usize = 128;

    pub fn new(cancel: &Cancel, jobs: Option<NonZeroUsize>, directory: Option<PathBuf>) -> Self {
        Self {
            cancel: cancel.clone(),
            jobs,
            directory,
            lent_terminal: Arc::default(),
        }
    }

    /// From now on Ctrl-C is meant for another program, such as a debugger.
    pub fn lend_terminal(&self) {
        self.lent_terminal.store(true, Ordering::Relaxed);
    }

    pub fn has_lent_terminal(&self) -> bool {
        self.lent_terminal.load(Ordering::Relaxed)
    }

    pub fn workers(&self) -> usize {
        let jobs = self
            .jobs
            .or_else(|| std::thread::available_parallelism().ok());
        exec::make_room_for(jobs.map_or(1, NonZeroUsize::get).min(Self::MOST_WORKERS))
    }

    /// The same, but with a flag that cancels only the work done under it.
    pub fn with_own_cancel(&self) -> Self {
        Self {
            cancel: self.cancel.child(),
            ..self.clone()
        }
    }

    /// The first words of a command that the user can paste where they ran this one.
    pub fn command_words(&self) -> Vec<String> {
        let mut words = vec!["arbiter".to_owned()];
        if let Some(directory) = &self.directory {
            words.extend(["-C".to_owned(), directory.display().to_string()]);
        }
        words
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
    /// The command that runs one case again, to be pasted where this one was typed.
    pub fn rerun_command(
        &self,
        problem: &Problem,
        solution: &Solution,
        case: &str,
        flags: &[String],
    ) -> String {
        let file = &solution.source.path;
        let mut words = self.context.command_words();
        words.push("run".to_owned());
        let is_implied = self
            .workspace
            .problem_of(file)
            .is_some_and(|id| id == problem.id);
        words.extend(problem.address.clone().filter(|_| !is_implied));
        words.push(text::shown(file));
        if case.starts_with('-') {
            words.push(format!("--case={case}"));
        } else {
            words.extend(["--case".to_owned(), case.to_owned()]);
        }
        words.extend_from_slice(flags);
        text::command_line(&words)
    }

    /// Measures the time limit of a package that states none, and says where it came from.
    pub fn settle_time_limit(&self, problem: &mut Problem) -> Result<()> {
        let Some(timing) = problem.timing.take() else {
            return Ok(());
        };
        let id = &problem.id;
        let bar = report::progress_bar("  {spinner} {msg}");
        bar.set_message(format!(
            "{}: timing the jury's solutions",
            text::visible(id)
        ));
        let slowest = self
            .judge()
            .slowest_run(problem, &timing, &mut |_| bar.tick());
        bar.finish_and_clear();
        let origin = match slowest? {
            Some((slowest, name)) => {
                problem.limits.time = timing.limit(slowest);
                format!(
                    "{} times the {slowest} of {name}, rounded up",
                    timing.multiplier
                )
            }
            None => "the default, since no accepted submission passes here".to_owned(),
        };
        let limit = problem.limits.time;
        report::notice(format!(
            "{id} states no time limit, so it is {limit}: {origin}"
        ));
        Ok(())
    }

    /// Fails unless a solution can be trusted to write answers. One that the problem names is taken
    /// on trust; any other must not be a bare template, nor get an existing case wrong.
    pub fn vouch_for(&self, problem: &Problem, solution: &Solution) -> Result<()> {
        if problem.reference.as_ref() == Some(&solution.name) {
            return Ok(());
        }
        let (name, source) = (&solution.name, &solution.source);
        let template = self
            .workspace
            .template(&source.language, problem.signature.as_ref());
        ensure!(
            template
                .ok()
                .is_none_or(|template| text::read(&source.path).ok() != Some(template)),
            "{name} is still the template, so it cannot write answers: solve the problem first, or give the answer"
        );
        let mut trial = Problem {
            solutions: vec![solution.clone()],
            ..problem.clone()
        };
        trial.cases.retain(|case| case.answer.is_some());
        let report = self.judge().run(&[trial], &mut |_| {})?;
        let mut cases = report.solutions().flat_map(|result| &result.cases);
        if let Some(case) = cases.find(|case| case.verdict == Verdict::Wa) {
            bail!(
                "{name} cannot be trusted to write answers: {}",
                report::failure::case_headline(case)
            );
        }
        Ok(())
    }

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
