//! Keeps the screen up with the world: saves, problems from the browser, and the job in hand.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use signal_hook::consts::SIGTSTP;
use signal_hook::low_level::emulate_default_handler;

use super::jobs::{Job, Message, Post};
use super::news::News;
use super::remark::Remark;
use super::round::Round;
use super::screen::{Screen, View};
use super::terminal::Terminal;
use super::work::{Work, hear_browser};
use super::{Ending, Options};
use crate::event::Event;
use crate::import::{Listener, Page};
use crate::ops::board::{self, Board};
use crate::ops::edit::Edit;
use crate::ops::editor::Editor;
use crate::ops::follow::{self, Loaded, Saved, Turn};
use crate::ops::{Context, Invocation, Session};
use crate::path::UserPath;
use crate::units::counted;
use crate::workspace::Workspace;
use crate::{report, text};

pub struct Live {
    pub screen: Screen,
    pub ending: Option<Ending>,
    pub(super) invocation: Invocation,
    pub(super) options: Options,
    pub(super) post: Post,
    /// Each with the file that was on screen for it, the latest last.
    pub(super) edits: Vec<(UserPath, Edit)>,
    /// The case to show once the files have been read again.
    pub(super) wanted_case: Option<String>,
    /// What to do once the cases have been judged.
    wanted_work: Option<Work>,
    /// The file that was named with its problem, and that problem.
    named: Option<(UserPath, String)>,
    pub(super) sources: Vec<Saved>,
    /// Solutions that were started here. Their coming is no save of the user's.
    pub(super) started: Vec<Saved>,
    pub(super) arrivals: Arrivals,
    board_read: Instant,
    /// The case whose cause is being looked for.
    failed_case: Option<String>,
    loader: Option<Job>,
    recall: Option<Job>,
    work: Option<Job>,
    /// Unlike other work, it outlasts a save.
    submission: Option<Job>,
    _standing: Vec<Job>,
}

impl Live {
    pub fn start(invocation: &Invocation, options: Options, post: Post) -> Result<Self> {
        let session = Session::open(invocation, options.targets.last().map(|it| &**it))?;
        let workspace = &session.workspace;
        workspace.language_or_default(options.language.as_deref())?;
        Editor::find(workspace, options.editor.as_deref())?;
        let first = session.run(&|_| {}, &post.cancel, |cx| first_file(cx, &options))?;
        let sources = workspace.sources();
        let first = first.or_else(|| board::usual_file(workspace, &sources));

        let (mut screen, mut standing) = (Screen::default(), Vec::new());
        let ports = Some(&options.ports[..]).filter(|ports| !ports.is_empty());
        match Listener::open(ports.unwrap_or(&Listener::KNOWN_PORTS), &session.outbox()) {
            Ok(listener) => {
                screen.port = Some(listener.port);
                standing.push(post.spawn(move |post| hear_browser(&listener, post)));
            }
            Err(error) => screen.remark = Some(Remark::error(&error)),
        }
        let known = sources.clone();
        standing.push(post.spawn(move |post| {
            let tell = |sources, saved| post.send(Message::Sources(sources, saved));
            follow::saves(&session.workspace, known, &post.cancel, tell);
        }));
        let named = match &options.targets[..] {
            [problem, _] => first
                .clone()
                .zip(Some(problem.to_string_lossy().into_owned())),
            _ => None,
        };
        let mut live = Self {
            screen,
            ending: None,
            invocation: invocation.clone(),
            options,
            post,
            edits: Vec::new(),
            wanted_case: None,
            wanted_work: None,
            named,
            sources,
            started: Vec::new(),
            arrivals: Arrivals::default(),
            board_read: Instant::now(),
            failed_case: None,
            loader: None,
            recall: None,
            work: None,
            submission: None,
            _standing: standing,
        };
        first.into_iter().for_each(|file| live.show(file));
        Ok(live)
    }

    pub fn handle(&mut self, message: Message, terminal: &mut Terminal) {
        let selected = self.screen.round.selected;
        if let Err(error) = self.try_handle(message, terminal) {
            self.screen.remark = Some(Remark::error(&error));
        }
        if self.screen.round.selected != selected {
            self.screen.view.scrolled.clear();
        }
        self.screen.can_undo = self.last_edit().is_some();
    }

    fn try_handle(&mut self, message: Message, terminal: &mut Terminal) -> Result<()> {
        match message {
            Message::Input(input) => self.on_input(input, terminal)?,
            Message::Interrupt => self.ending = Some(Ending::Interrupted),
            Message::Suspend => self.suspend(terminal)?,
            Message::Sources(sources, saved) => self.on_save(sources, saved),
            Message::Recalled(marks) => self.screen.marks = marks,
            Message::Sequence(sequence) => report::pass_through(sequence.as_bytes())?,
            Message::Turn(turn) => self.on_turn(turn),
            Message::Work(news) => self.on_news(news, terminal)?,
            Message::Kept(kept) => self.on_kept(*kept)?,
            Message::Task(task) => self.on_task(&task, terminal)?,
            Message::Remark(remark) => self.screen.remark = Some(remark),
        }
        Ok(())
    }

    /// Moves a practice contest's clock on, and says if it did.
    pub fn tick(&mut self) -> bool {
        let is_due =
            self.screen.board.is_running() && self.board_read.elapsed() >= Duration::from_secs(1);
        if is_due {
            self.read_board();
            if !self.screen.board.is_running() {
                self.screen
                    .say("the contest is over, and its hidden cases now count here");
                self.reload();
            }
        }
        is_due
    }

    /// Makes `file` the one on screen.
    pub(super) fn show(&mut self, file: UserPath) {
        self.follow(file);
        self.read_board();
    }

    fn follow(&mut self, file: UserPath) {
        let screen = &mut self.screen;
        match screen.file.replace(file.clone()) {
            Some(before) if before == file => return,
            before => screen.marks.extend(before.zip(Some(screen.round.mark()))),
        }
        (screen.round, screen.view) = (Round::default(), View::default());
        (self.wanted_case, self.wanted_work) = (None, None);
        self.reload();
    }

    /// Reads the file and its problem again, and from then on at every change.
    pub(super) fn reload(&mut self) {
        let Some(file) = self.screen.file.clone() else {
            return;
        };
        self.outdate();
        let (invocation, problem) = (self.invocation.clone(), self.problem_of(&file));
        self.loader = Some(self.post.spawn(move |post| {
            let load = || Loaded::read(&invocation, problem.as_deref(), &file, &post.cancel);
            follow::rounds(load, &post.cancel, |turn| post.send(Message::Turn(turn)));
        }));
    }

    fn problem_of(&self, file: &UserPath) -> Option<String> {
        let named = self.named.clone().filter(|(named, _)| named == file);
        named.map(|(_, problem)| problem)
    }

    fn outdate(&mut self) {
        self.work = None;
        self.screen.round.outdate();
        self.screen.findings.clear();
        self.screen.activity = Some("building".to_owned());
    }

    pub(super) fn workspace(&self) -> Result<Workspace> {
        Workspace::find(&self.invocation.base)
    }

    pub(super) fn read_board(&mut self) {
        self.board_read = Instant::now();
        if let (Some(file), Ok(workspace)) = (&self.screen.file, self.workspace()) {
            self.screen.board =
                Board::around(&workspace, file, &self.sources).unwrap_or_else(|error| {
                    self.screen.remark = Some(Remark::error(&error));
                    Board::default()
                });
        }
        if self.screen.board.practice.is_none() {
            // Those further away are out of sight.
            const NEAR: usize = 13;
            let board = &self.screen.board;
            let here = self.screen.file.as_ref().and_then(|it| board.position(it));
            let near = board
                .entries
                .iter()
                .skip(here.unwrap_or(0).saturating_sub(NEAR));
            let files = near.take(2 * NEAR).flat_map(|it| it.files.clone());
            self.recall = Some(super::work::recall(
                &self.post,
                &self.invocation,
                files.collect(),
            ));
        }
    }

    fn on_save(&mut self, sources: Vec<Saved>, saved: Option<Saved>) {
        self.sources = sources;
        if let Some((file, _)) = saved.filter(|saved| !self.started.contains(saved)) {
            self.screen.remark = None;
            let loaded = self.screen.round.loaded.as_ref();
            match loaded.filter(|loaded| loaded.uses(&file)) {
                None => self.follow(file),
                // Where the kernel tells of no saves, this is the first news of it.
                Some(loaded) if loaded.ensure_current().is_err() => self.reload(),
                Some(_) => {}
            }
        }
        self.read_board();
    }

    fn on_turn(&mut self, turn: Turn) {
        match turn {
            Turn::Changed => self.outdate(),
            Turn::Unreadable(why) => {
                self.screen.round = Round::unreadable(why);
                self.screen.activity = None;
            }
            Turn::Loaded(loaded) => {
                self.screen
                    .round
                    .reload(Arc::clone(&loaded), self.wanted_case.take().as_deref());
                self.screen.view.scrolled.clear();
                if self.screen.round.is_untouched {
                    self.stop();
                    self.work = Some(Work::Build(loaded.plan.clone()).start(&self.post, &loaded));
                } else {
                    self.judge_all();
                }
            }
        }
    }

    pub(super) fn judge_all(&mut self) {
        match self.screen.round.begin_all() {
            Some(plan) if plan.cases.is_empty() => self.begin(Work::Build(plan)),
            Some(plan) => self.begin(Work::Judge(plan)),
            None => {}
        }
    }

    /// Lets the cases that are being judged finish first.
    pub(super) fn begin_after_judging(&mut self, work: Work) {
        match self.screen.activity.is_some() && self.screen.round.result.is_none() {
            true => self.wanted_work = Some(work),
            false => self.begin(work),
        }
    }

    /// Cancels the job in hand.
    pub(super) fn begin(&mut self, work: Work) {
        let Some(loaded) = self.screen.round.loaded.clone() else {
            return;
        };
        self.screen.findings.clear();
        self.screen.activity = Some(
            match work {
                Work::Judge(_) | Work::Build(_) => "building",
                Work::Stress => "stress",
                Work::SubTest(_) => "finding the sub-test",
                Work::Prints(_) => "building with debug macros",
                Work::Debug(_) => "building for the debugger",
            }
            .to_owned(),
        );
        self.work = Some(work.start(&self.post, &loaded));
    }

    pub(super) fn submit(&mut self, loaded: &Arc<Loaded>, is_forced: bool) {
        self.screen.say("submitting…");
        self.submission = Some(super::work::submit(&self.post, loaded, is_forced));
    }

    /// Says whether there was anything to stop.
    pub(super) fn stop(&mut self) -> bool {
        (self.work, self.wanted_work) = (None, None);
        self.screen.round.settle();
        self.screen.activity.take().is_some()
    }

    /// Lends the terminal. Judging that is cut short by that begins anew afterwards.
    pub(super) fn away(
        &mut self,
        terminal: &mut Terminal,
        guest: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let was_busy = self.stop();
        let outcome = terminal.lend(guest);
        if was_busy {
            self.reload();
        }
        outcome
    }

    /// Returns when the shell has brought the screen back.
    pub(super) fn suspend(&mut self, terminal: &mut Terminal) -> Result<()> {
        self.away(terminal, || Ok(emulate_default_handler(SIGTSTP)?))
    }

    fn on_news(&mut self, news: News, terminal: &mut Terminal) -> Result<()> {
        match news {
            News::Judging(event) => self.on_judging(*event),
            News::Aside(event) => self.on_aside(*event),
            News::Case(case) => self.screen.round.record(case.0, case.1),
            News::Prints(case, prints) if prints.document.is_empty() => self.screen.say(format!(
                "with LOCAL and DEBUG defined, it prints nothing on stderr for {case}"
            )),
            News::Prints(case, prints) => self.screen.round.add_prints(&case, *prints),
            News::Debugger(debugger) => {
                self.stop();
                terminal.lend(|| debugger.open())?;
            }
            News::Done(outcome) => {
                let next = self.wanted_work.take();
                self.stop();
                outcome?;
                next.into_iter().for_each(|work| self.begin(work));
            }
        }
        Ok(())
    }

    fn on_judging(&mut self, event: Event) {
        let screen = &mut self.screen;
        match event {
            Event::Built { .. } => screen.activity = Some("running".to_owned()),
            Event::Solution { result, .. } => screen.round.conclude(result),
            Event::Failed(failure) => {
                self.failed_case = failure.case.as_ref().map(|case| case.name.clone());
                failure
                    .case
                    .into_iter()
                    .for_each(|case| screen.round.add_evidence(case));
                screen.activity = Some("finding the cause".to_owned());
            }
            Event::Explained { cause, .. } => {
                if let Some(case) = self.failed_case.take() {
                    screen.round.explain(&case, cause);
                }
            }
            Event::Progress(_) => {}
            event => screen.remark = Remark::of_event(event).or(screen.remark.take()),
        }
    }

    fn on_aside(&mut self, event: Event) {
        let screen = &mut self.screen;
        match event {
            Event::Progress(activity) => {
                screen.activity = Some(format!("stress: {}", report::doing(&activity)));
            }
            Event::Searched {
                against,
                found,
                runs,
                ..
            } => {
                let inputs = counted(runs as usize, "input");
                let outcome = if found {
                    "found a failure after"
                } else {
                    "passed"
                };
                let text = format!("stress {outcome} {inputs} against {against}");
                screen.remark = Some(Remark::of_outcome(!found, text));
            }
            Event::Failed(failure) => screen.findings += &report::failure::account(&failure, false),
            Event::Explained { cause, .. } => screen.findings += &report::failure::cause(&cause),
            Event::Scaled(scaling) => screen.findings += &report::scaling::scaling(&scaling),
            Event::Notice { message } => {
                screen.findings += &format!("note: {}\n", text::visible_lines(message.trim_end()));
            }
            event => screen.remark = Remark::of_event(event).or(screen.remark.take()),
        }
    }
}

/// The file that the arguments name, or the solution of the problem that they name.
fn first_file(cx: Context<'_>, options: &Options) -> Result<Option<UserPath>> {
    let Some(target) = options.targets.last() else {
        return Ok(None);
    };
    let (file, name) = (cx.path(target), target.to_string_lossy());
    let is_source = cx.workspace().languages.of_file(&file).is_some();
    if options.targets.len() > 1 || is_source && !cx.workspace().has_problem(&name) {
        ensure!(file.is_file(), "{file} does not exist");
        return Ok(Some(file.folder().real()?.join(file.name())));
    }
    board::solution_of(cx, &name, options.language.as_deref()).map(Some)
}

/// What has come so far of something that comes in parts.
#[derive(Default)]
pub(super) struct Arrivals {
    /// The contest that the last problem from the browser came with.
    pub batch: Option<String>,
    /// A page that waits for its stub.
    pub page: Option<Page>,
}
