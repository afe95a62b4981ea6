//! The workbench itself: which file is open, and which jobs are running for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

use super::jobs::{Job, Sender, Update};
use super::loaded::{Loaded, tracker_of};
use super::results::Results;
use super::state::{Message, State};
use super::watching;
use super::work::Work;
use crate::import::{Listener, Outbox};
use crate::language::{looks_like_source, why_unknown};
use crate::ops::board::{self, Board, Saved};
use crate::ops::debug::Debuggee;
use crate::ops::edit::Edit;
use crate::ops::{Context, Invocation, Session};
use crate::path::UserPath;
use crate::results::StressOutcome;
use crate::statement::LeetCodePage;
use crate::workspace::Workspace;

#[derive(Clone, Default, clap::Args)]
pub struct Options {
    #[arg(skip)]
    pub front_end: FrontEnd,
    /// Where to start: a problem, a file, or both.
    #[arg(skip)]
    pub targets: Vec<PathBuf>,
    /// The language of new solutions [default: the workspace's, or the one that you have been using]
    #[arg(long = "lang", value_name = "LANGUAGE")]
    pub language: Option<String>,
    /// Listen on this port or, if repeated, on the first that is free [default: the extension's]
    #[arg(long = "port", value_name = "PORT")]
    pub ports: Vec<u16>,
    /// Do not try more inputs once the cases pass
    #[arg(long)]
    pub no_auto_check: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum FrontEnd {
    /// The open file is the one that was saved last.
    #[default]
    Terminal,
    /// It says which file is open, by [`Workbench::follow`].
    Editor,
    /// An editor that also shows the whole state, and has a clipboard and a browser.
    Panel,
}

/// What only the front end can do.
pub enum Request {
    /// Open the editor at this file and line.
    Edit(UserPath, Option<usize>),
    /// This file is new, and the user may want it in the editor.
    EditNew(UserPath),
    Debug(Box<Debuggee>),
    /// Run the open solution in a terminal, as `arbiter run` does.
    RunByHand,
    /// Send a control sequence to the terminal.
    Sequence(String),
    /// For a panel: copy a submission's text, and open the site's page if that is still to do.
    HandOver(String, Option<String>),
}

pub struct Workbench {
    pub(super) state: State,
    pub(super) front_end: FrontEnd,
    pub(super) invocation: Invocation,
    pub(super) language: Option<String>,
    /// Those that the user chose to listen on, if any.
    ports: Vec<u16>,
    outbox: Outbox,
    pub(super) checks_by_itself: bool,
    pub(super) sender: Sender,
    pub(super) requests: Vec<Request>,
    /// Each with the file that was open for it, the latest last.
    pub(super) edits: Vec<(UserPath, Edit)>,
    /// The case to select once the files have been read again.
    pub(super) next_case: Option<String>,
    /// What to do once the running work is done.
    pub(super) next_work: Option<Work>,
    /// The file that was named with its problem, and that problem.
    named: Option<(UserPath, String)>,
    pub(super) sources: Vec<Saved>,
    /// Solutions that were written here, which must not be taken for the user's saves.
    pub(super) received: Vec<Saved>,
    /// The contest that the last problem from the browser came with.
    pub(super) batch: Option<String>,
    /// A LeetCode page that waits for its stub.
    pub(super) page: Option<LeetCodePage>,
    /// The last command started it, so `Edit` opens it.
    pub(super) new_helper: Option<UserPath>,
    /// cph-submit did not come for a submission, so later ones do not wait for it.
    pub(super) lacks_extension: bool,
    /// The case whose cause is being looked for.
    pub(super) failed_case: Option<String>,
    /// The open file is being read again.
    pub(super) is_loading: bool,
    board_read: Instant,
    pub(super) jobs: Jobs,
}

#[derive(Default)]
pub struct Jobs {
    open_file: Option<Job>,
    /// With the problems that it watches.
    marks: Option<(Vec<Vec<UserPath>>, Job)>,
    work: Option<Job>,
    pub check: Option<Job>,
    /// Unlike other work, it goes on after a save.
    pub submission: Option<Job>,
}

impl Workbench {
    /// `deliver` is called on other threads, with what must be passed to [`Self::update`].
    pub fn start(
        invocation: &Invocation,
        options: Options,
        deliver: impl Fn(Update) + Send + Sync + 'static,
    ) -> Result<Self> {
        let sender = Sender::new(deliver);
        let invocation = &Invocation {
            takes_flags: false,
            ..invocation.clone()
        };
        let session = Session::open(invocation, options.targets.last().map(|it| &**it))?;
        let workspace = &session.workspace;
        workspace.language_or_default(options.language.as_deref())?;
        let first = session.run(&|_| {}, &sender.cancel, |cx| first_file(cx, &options))?;
        let sources = workspace.sources();
        let chooses = options.front_end == FrontEnd::Terminal;
        let first = first.or_else(|| chooses.then(|| board::usual_file(workspace, &sources))?);

        let outbox = session.outbox();
        let known = sources.clone();
        sender.spawn_lasting(move |it| watching::sources(&session.workspace, known, it));
        let problem = options.targets.iter().rev().nth(1);
        let problem = problem.map(|it| it.to_string_lossy().into_owned());
        let mut bench = Self {
            state: State::default(),
            ports: options.ports,
            outbox,
            front_end: options.front_end,
            invocation: invocation.clone(),
            named: first.clone().zip(problem),
            language: options.language,
            checks_by_itself: !options.no_auto_check,
            sender,
            requests: Vec::new(),
            edits: Vec::new(),
            next_case: None,
            next_work: None,
            sources,
            received: Vec::new(),
            batch: None,
            page: None,
            new_helper: None,
            lacks_extension: false,
            failed_case: None,
            board_read: Instant::now(),
            is_loading: false,
            jobs: Jobs::default(),
        };
        bench.listen();
        first.into_iter().for_each(|file| bench.open(file));
        Ok(bench)
    }

    /// Listens for the browser, unless it does so already.
    pub fn listen(&mut self) {
        let state = &mut self.state;
        if state.port.is_none() {
            let ports = Some(&self.ports[..]).filter(|ports| !ports.is_empty());
            match Listener::open(ports.unwrap_or(&Listener::KNOWN_PORTS), &self.outbox) {
                Ok(listener) => {
                    (state.port, state.why_no_port) = (Some(listener.port), None);
                    (self.sender).spawn_lasting(move |it| watching::browser(&listener, it));
                }
                Err(error) if self.front_end == FrontEnd::Terminal => {
                    state.message = Some(Message::error(&error));
                }
                Err(error) => state.why_no_port = Some(format!("{error:#}")),
            }
        }
        self.check_submit_port();
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Takes away the message, and stops waiting for a page's stub.
    pub fn dismiss(&mut self) {
        (self.state.message, self.page) = (None, None);
    }

    /// Shows the error, if there is one.
    pub fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.state.message = Some(Message::error(&error));
        }
        self.state.can_undo = self.last_edit().is_some();
    }

    /// To be called every second or so. Moves a practice contest's clock on, and says if it did.
    pub fn tick(&mut self) -> bool {
        let is_due =
            self.state.board.is_running() && self.board_read.elapsed() >= Duration::from_secs(1);
        if is_due {
            self.read_board();
            if !self.state.board.is_running() {
                self.state
                    .say("the contest is over, and its hidden cases now count here");
                self.reload();
            }
        }
        is_due
    }

    /// Runs nothing during `other`. Judging that is cut short by that starts again afterwards.
    pub fn paused<T>(&mut self, other: impl FnOnce() -> T) -> T {
        let (was_checking, was_busy, outcome) = (self.stop_check(), self.stop(), other());
        if was_busy {
            self.reload();
        } else if was_checking {
            self.check_if_due();
        }
        outcome
    }

    /// The commands that take back this run's edits, for a front end to show as it closes.
    pub fn how_to_undo(&self) -> Vec<String> {
        let line = |(_, edit): &(_, Edit)| {
            Some(format!("{}: `{}` puts it back", edit.summary, edit.saved?))
        };
        self.edits.iter().filter_map(line).collect()
    }

    pub fn workspace(&self) -> Result<Workspace> {
        Workspace::find(&self.invocation.base)
    }

    pub fn loaded(&self) -> Result<Arc<Loaded>> {
        let loaded = self.state.results.loaded.clone();
        loaded.context("no problem is open")
    }

    /// The place among the edits of the last one made to the open problem.
    pub(super) fn last_edit(&self) -> Option<usize> {
        let is_open = |(file, _): &(UserPath, _)| Some(file) == self.state.file.as_ref();
        self.edits.iter().rposition(is_open)
    }

    pub(super) fn open(&mut self, file: UserPath) {
        let state = &mut self.state;
        if state.file.as_ref() != Some(&file) {
            let mark = state.mark();
            state.results = Results::default();
            state.marks.extend(state.file.replace(file).zip(Some(mark)));
            (state.stress, self.next_case, self.new_helper) = (None, None, None);
            self.check_submit_port();
            self.reload();
        }
        self.read_board();
    }

    /// Reads the open file and its problem again, and from then on at every change.
    pub(super) fn reload(&mut self) {
        let Some(file) = &self.state.file else {
            return;
        };
        let named = self.named.as_ref().filter(|(named, _)| named == file);
        let tracker = tracker_of(&self.invocation, named.map(|it| &*it.1), file);
        self.jobs.open_file = Some(self.sender.spawn(|it| watching::open_file(tracker, it)));
        self.outdate();
    }

    pub(super) fn outdate(&mut self) {
        (self.jobs.work, self.next_work, self.is_loading) = (None, None, true);
        (self.jobs.check, self.state.check) = (None, None);
        self.state.results.outdate();
        let stress = &mut self.state.stress;
        stress.take_if(|it| matches!(it.conclusion.outcome, StressOutcome::Passed));
        self.state.activity = Some("building".to_owned());
    }

    pub(super) fn read_board(&mut self) {
        /// Problems further from the open one are out of sight.
        const NEAR: usize = 13;
        self.board_read = Instant::now();
        if let (Some(file), Ok(workspace)) = (&self.state.file, self.workspace()) {
            self.state.board = Board::default();
            let board = Board::around(&workspace, file, &self.sources);
            let outcome = board.map(|board| self.state.board = board);
            self.report(outcome);
        }
        let (board, here) = (&self.state.board, self.state.position());
        let is_near = |it: &usize| Some(*it) != here && it.abs_diff(here.unwrap_or(0)) <= NEAR;
        let near = (0..board.entries.len()).filter(|it| board.practice.is_none() && is_near(it));
        let others = Vec::from_iter(near.map(|it| board.entries[it].files.clone()));
        if self.jobs.marks.as_ref().is_none_or(|it| it.0 != others) {
            let (invocation, watched) = (self.invocation.clone(), others.clone());
            let watch = move |it: &Sender| watching::marks(&invocation, &others, it);
            self.jobs.marks = Some((watched, self.sender.spawn(watch)));
        }
    }

    pub(super) fn judge_all(&mut self) {
        let cases = self.state.results.begin_all();
        self.begin(Work::Judge(cases));
    }

    /// Lets the cases that are being judged finish first.
    pub(super) fn begin_after_judging(&mut self, work: Work) {
        match self.state.activity.is_some() && self.state.results.result.is_none() {
            true => self.next_work = Some(work),
            false => self.begin(work),
        }
    }

    /// Cancels the running work.
    pub(super) fn begin(&mut self, work: Work) {
        if let Ok(loaded) = self.loaded() {
            self.stop_check();
            self.state.activity = Some(work.activity().to_owned());
            self.jobs.work = Some(work.start(&self.sender, loaded));
        }
    }

    /// Says whether there was anything to stop.
    pub(super) fn stop(&mut self) -> bool {
        (self.jobs.work, self.next_work) = (None, None);
        self.state.results.drop_stale();
        self.state.activity.take().is_some()
    }
}

impl Drop for Workbench {
    fn drop(&mut self) {
        self.sender.close();
    }
}

/// The file that the arguments name, or the solution of the problem that they name.
fn first_file(cx: Context<'_>, options: &Options) -> Result<Option<UserPath>> {
    let Some(target) = options.targets.last() else {
        return Ok(None);
    };
    let (file, name) = (cx.path(target), target.to_string_lossy());
    let is_source = cx.workspace().languages.of_file(&file).is_some();
    ensure!(is_source || !looks_like_source(&file), why_unknown(&file));
    if options.targets.len() > 1 || is_source && !cx.workspace().has_problem(&name) {
        ensure!(file.is_file(), "{file} does not exist");
        return Ok(Some(file.folder().real()?.join(file.name())));
    }
    board::solution_of(cx, &name, options.language.as_deref()).map(Some)
}
