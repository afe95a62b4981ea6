//! The automatic check: it runs when the cases pass and nothing else does, and gives way to any work.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::bench::Workbench;
use super::jobs::{Kind, Sender};
use super::loaded::Loaded;
use super::results::Mark;
use super::state::Stress;
use super::work::Collector;
use crate::finding::{CheckOutcome, Finding};
use crate::ops::{Context, stress};
use crate::workspace::Role;

#[derive(Serialize)]
pub struct Check {
    #[serde(flatten)]
    pub finding: Finding,
    /// It may yet find something, or say more of what it has found.
    pub is_running: bool,
    /// The failing input and its cause.
    #[serde(skip)]
    pub details: Option<Stress>,
    /// It gave way to other work, and starts again after that.
    #[serde(skip)]
    was_stopped: bool,
}

impl Check {
    fn new(finding: Finding, is_running: bool) -> Self {
        Self {
            finding,
            is_running,
            details: None,
            was_stopped: false,
        }
    }
}

impl Workbench {
    pub(super) fn check_if_due(&mut self) {
        let (state, results) = (&self.state, &self.state.results);
        let has_passed = results.result.is_some()
            && matches!(results.mark(), Mark::Passed | Mark::Unchecked)
            && (results.rows.iter()).any(|row| row.fresh().is_some() && row.case.answer.is_some());
        let is_known = state.stress.is_some() || state.check.iter().any(|it| !it.was_stopped);
        let Some(loaded) = (results.loaded.clone()).filter(|it| it.wants_check()) else {
            return;
        };
        if self.checks_by_itself && has_passed && !is_known && state.activity.is_none() {
            let start = CheckOutcome::NothingFound.saying("trying more inputs");
            self.state.check = Some(Check::new(start, true));
            self.jobs.check = Some(self.sender.spawn_worker(move |it| run(&loaded, it)));
        }
    }

    /// What it has found so far stays in view. Says whether it was running.
    pub(super) fn stop_check(&mut self) -> bool {
        let has_nothing = |it: &mut Check| it.finding.outcome == CheckOutcome::NothingFound;
        (self.state.check).take_if(|it| it.is_running && has_nothing(it));
        if let Some(check) = self.state.check.as_mut().filter(|it| it.is_running) {
            (check.is_running, check.was_stopped) = (false, true);
        }
        self.jobs.check.take().is_some()
    }

    pub(super) fn on_checked(&mut self, check: Check) {
        self.jobs.check.take_if(|_| !check.is_running);
        self.state.check = Some(check);
        if let (Mark::Failed(verdict), Some(loaded)) =
            (self.state.mark(), &self.state.results.loaded)
        {
            loaded.remember(verdict);
        }
    }
}

impl Loaded {
    /// In a practice contest, the problem's own description and checker would give hidden cases away.
    fn wants_check(&self) -> bool {
        let solution = &self.plan.solutions[0];
        self.session.workspace.settings.auto_check
            && !self.plan.is_practice
            && solution.expectation.should_pass()
            && Role::of(&solution.source.path).is_none()
    }
}

fn run(loaded: &Arc<Loaded>, sender: &Sender) {
    let cancel = sender.cancel.background();
    loaded.session.run(&|_| {}, &cancel, |cx| {
        let check = check(cx, loaded, sender).unwrap_or_else(|error| {
            let why = format!("not checked: {error:#}");
            let why = why.lines().next().unwrap_or_default();
            Check::new(CheckOutcome::Unsure.saying(why), false)
        });
        sender.send(Kind::Checked(check));
    });
}

fn check(cx: Context<'_>, loaded: &Arc<Loaded>, sender: &Sender) -> Result<Check> {
    let collector = Collector::default();
    let sink = &|event| drop(collector.take(event, loaded));
    let on_finding = |it: &Finding| sender.send(Kind::Checked(Check::new(it.clone(), true)));
    let (cx, overrides) = (Context { sink, ..cx }, &loaded.selection.overrides);
    let (finding, result) = stress::check(cx, &loaded.plan, overrides, &on_finding)?;
    Ok(Check {
        details: result.map(|result| collector.into_stress(result, loaded)),
        ..Check::new(finding, false)
    })
}
