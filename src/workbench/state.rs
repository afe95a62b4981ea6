//! All that a front end shows, as data.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::checking::Check;
use super::form::Form;
use super::loaded::Loaded;
use super::results::{Mark, Results, Row};
use crate::event::Event;
use crate::ops::board::{Board, Entry};
use crate::path::UserPath;
use crate::report;
use crate::results::{Cause, Conclusion, Failure};
use crate::scaling::Scaling;
use crate::verdict::Verdict;
use crate::workspace::past::PastContest;
use crate::workspace::{Case, SiteVerdicts};

#[derive(Default)]
pub struct State {
    /// The open solution.
    pub file: Option<UserPath>,
    pub results: Results,
    pub board: Board,
    /// The verdicts that still hold on the board's other files.
    pub(super) marks: BTreeMap<UserPath, Mark>,
    pub(super) site_verdicts: SiteVerdicts,
    /// The problems that wait for a site's verdict, each with the hash of what was submitted.
    pub(super) submitted: BTreeMap<String, Option<String>>,
    /// The past contests, while the user chooses one.
    pub contests: Option<Vec<PastContest>>,
    /// What the running job is doing.
    pub activity: Option<String>,
    pub stress: Option<Stress>,
    pub check: Option<Check>,
    pub form: Option<Form>,
    pub message: Option<Message>,
    pub can_undo: bool,
    /// Where Competitive Companion is awaited.
    pub port: Option<u16>,
    pub(super) why_no_port: Option<String>,
    /// The port that cph-submit asks at, while another program has it.
    pub(super) busy_port: Option<u16>,
}

/// What stress found. It is kept while the files that it tried are unchanged.
pub struct Stress {
    pub conclusion: Conclusion,
    pub scaling: Option<Scaling>,
    pub failure: Option<Failure>,
    pub cause: Cause,
    /// It fails too, but rests on a guess.
    pub smaller_input: Option<String>,
    pub notices: Vec<String>,
    /// The name of the case that holds the failing input.
    pub saved: Option<String>,
    /// A failing input that is saved only if the user asks.
    pub unsaved: Option<Case>,
    /// The failing input and its answer, whether they can be saved or not.
    pub(super) row: Option<Row>,
    pub(super) loaded: Arc<Loaded>,
}

/// A line for the user, which stays until their next command or save.
#[derive(Serialize)]
pub struct Message {
    pub tone: Tone,
    pub text: String,
    /// It tells of the edit that `undo` would take back.
    pub is_edit: bool,
    /// For an edit: the command line that takes it back later.
    #[serde(skip)]
    pub undo: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

impl State {
    /// The place on the board of the open file's problem.
    pub fn position(&self) -> Option<usize> {
        self.board.position(self.file.as_ref()?)
    }

    /// That of the open file. Passing the cases is not enough if the check fails.
    pub(super) fn mark(&self) -> Mark {
        let failed = self.check.as_ref().filter(|it| it.finding.is_failure());
        let failure = failed.and_then(|it| it.details.as_ref()?.failure.as_ref());
        failure.map_or_else(|| self.results.mark(), |it| Mark::of(it.verdict))
    }

    /// In a practice contest, only a submission earns a tick.
    pub fn mark_of(&self, entry: &Entry) -> Mark {
        let mut remembered = entry.files.iter().filter_map(|file| self.marks.get(file));
        match entry.submitted {
            Some(it) if it.is_solved => Mark::Passed,
            Some(it) if it.rejected > 0 => Mark::Failed(Verdict::Wa),
            Some(_) => Mark::Unknown,
            None if self.file.iter().any(|it| entry.files.contains(it)) => self.mark(),
            None => remembered.next().copied().unwrap_or(Mark::Unknown),
        }
    }

    /// What stress has found, or else the automatic check.
    pub fn found(&self) -> Option<&Stress> {
        (self.stress.as_ref()).or_else(|| self.check.as_ref()?.details.as_ref())
    }

    pub(super) fn found_mut(&mut self) -> Option<&mut Stress> {
        (self.stress.as_mut()).or_else(|| self.check.as_mut()?.details.as_mut())
    }

    /// The open problem's input description. One from a statement is there once the cases are judged.
    pub fn description(&self) -> Option<&str> {
        let problem = &self.results.loaded.as_ref()?.plan.problem;
        Some(&problem.ready_description()?.text)
    }

    /// Whether to suggest taking a case's output as its answer.
    pub fn offers_output(&self, row: &Row) -> bool {
        matches!(row.mark(), Mark::Unchecked | Mark::Failed(Verdict::Wa))
            && self.activity.is_none()
            && row.fresh().is_some_and(|run| run.explanation.is_none())
    }

    /// The verdict in a few words, such as "WA 1/2".
    pub fn headline(&self) -> String {
        let results = &self.results;
        let code = match (results.mark(), &self.activity) {
            _ if self.file.is_none() => return String::new(),
            (Mark::Unknown, Some(activity)) => return format!("{activity}…"),
            (Mark::Unknown, None) if results.error.is_some() => "error",
            (Mark::Unknown, None) if results.rows.is_empty() => "no cases",
            (Mark::Unknown, None) => "not judged",
            (Mark::Passed, _) => Verdict::Ac.code(),
            (Mark::Failed(verdict), _) => verdict.code(),
            (Mark::Unchecked, _) => "?",
        };
        let passed = results.count(|mark| mark == Mark::Passed);
        match results.count(|mark| mark != Mark::Unknown) {
            0 => code.to_owned(),
            _ => format!("{code} {passed}/{}", results.rows.len()),
        }
    }

    /// What keeps the browser's extensions from working as they should.
    pub fn port_notice(&self) -> Option<String> {
        let busy = self.busy_port.map(|port| {
            format!(
                "Another program, probably cph, holds port {port}. It gets each problem from the \
                 browser too, and cph-submit asks it, not arbiter. Turn cph off to avoid that."
            )
        });
        self.why_no_port.clone().or(busy)
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message::plain(text));
    }
}

impl Message {
    pub fn plain(text: impl Into<String>) -> Self {
        Self {
            tone: Tone::Plain,
            text: text.into(),
            is_edit: false,
            undo: None,
        }
    }

    pub fn of_edit(text: impl Into<String>) -> Self {
        Self {
            is_edit: true,
            ..Self::plain(text)
        }
    }

    pub fn of_outcome(is_good: bool, text: String) -> Self {
        Self {
            tone: if is_good { Tone::Good } else { Tone::Bad },
            ..Self::plain(text)
        }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self::of_outcome(false, format!("{error:#}"))
    }

    pub fn of_event(event: Event) -> Option<Self> {
        match event {
            Event::Notice { message } => Some(Self::plain(message)),
            Event::Error { message } => Some(Self::of_outcome(false, message)),
            Event::Progress(activity) => Some(Self::plain(report::doing(&activity))),
            _ => None,
        }
    }
}
