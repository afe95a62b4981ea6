//! Looks for an input on which a solution fails, shrinks it, and keeps it as a test.
//!
//! `setup` chooses the `inputs` and the reference, and a `tester` tries one input. `search` tries
//! many, with the `largest` among them, and then `slower` ones. `shrink` makes a failing one smaller,
//! and `report` decides the outcome and sends it. `save` keeps the input. `debug_runs` and `caveats`
//! tell a sure failure from one that the site may not see.
//!
//! `check` is the short search that runs by itself. `finding` puts a failure in one line, and
//! `standing` keeps that for `submit`. It and the `slow_version` are `notes` in the cache.

mod caveats;
mod check;
mod debug_runs;
mod finding;
mod inputs;
mod largest;
mod notes;
mod report;
mod save;
mod search;
mod setup;
mod shrink;
mod slow_version;
mod slower;
mod standing;
mod tester;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

pub use self::check::check;
use self::inputs::Inputs;
pub use self::save::{save, save_last};
pub use self::slow_version::keep_slow_version;
use self::standing::FindingNote;
pub use self::standing::standing_finding;
use self::tester::{Comparing, Tester, Trial};
use super::debug_builds::DebugBuilds;
use super::{Context, Selection};
use crate::exec::ForkServers;
use crate::finding::Finding;
use crate::judge::Runner;
use crate::results::StressResult;
use crate::units::Time;
use crate::verdict::Verdict;
use crate::workspace::{Overrides, Plan, Solution};

#[derive(Default, clap::Args)]
pub struct Request {
    /// The solution to trust, such as a brute force [default: the reference, else the checker]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A program that prints an input; its last argument is a seed
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<String>,
    /// Makes the run repeatable [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give up after this long [default: 10s, or none with --runs]
    #[arg(long, value_name = "TIME")]
    budget: Option<Time>,
    /// Give up after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Do not keep the failing input as a test
    #[arg(long)]
    pub no_save: bool,
    /// Keep the failing input even if it is a guess
    #[arg(long, conflicts_with = "no_save")]
    save: bool,
    #[arg(skip)]
    is_automatic: bool,
}

/// One run of `stress`, with its programs built.
struct Stress<'a> {
    cx: Context<'a>,
    request: &'a Request,
    overrides: &'a Overrides,
    plan: &'a Plan,
    /// Its output is the answer.
    reference: Option<Solution>,
    inputs: Inputs<'a>,
    tester: Tester,
    note: FindingNote,
    /// Only the automatic check has one.
    on_finding: Option<&'a (dyn Fn(&Finding) + Sync)>,
    started: Instant,
}

impl Request {
    /// `selection` is of one file.
    pub fn run(&self, cx: Context<'_>, selection: &Selection) -> Result<StressResult> {
        if let [first, second] = &selection.targets[..]
            && cx.path(first).is_file()
        {
            let second = second.display();
            anyhow::bail!("name one source file: to compare two, use --against {second}");
        }
        let plan = selection.load_one(cx)?;
        let mut reference = setup::reference(cx, &plan, self.against.as_deref())?;
        let (started, mut note) = (Instant::now(), FindingNote::of(cx, &plan));
        let mut runners = Runner::team(&cx.session.builder, cx.cancel, cx.session.workers());
        ForkServers::share_cores(runners.iter_mut().map(|runner| &mut runner.warm));
        let (runner, mut comparing) = (&mut runners[0], Comparing::Fully);
        let inputs = setup::inputs(cx, runner, &plan, self, reference.as_ref())?;
        if reference.is_none() {
            reference = slow_version::find(cx, runner, &plan)?;
            comparing = (reference.as_ref()).map_or(comparing, |_| Comparing::WithSlowVersion);
        }
        let tester = Tester::build(cx, runner, &plan, reference.as_ref(), comparing)?;
        note.add_sources(&tester, Some(&inputs));
        let mut stress = Stress {
            cx,
            request: self,
            overrides: &selection.overrides,
            plan: &plan,
            reference,
            inputs,
            tester,
            note,
            on_finding: None,
            started,
        };
        Ok(stress.run(&mut runners)?.0)
    }
}

impl Stress<'_> {
    /// The finding is the one that now stands against the solution.
    fn run(&mut self, runners: &mut [Runner]) -> Result<(StressResult, Option<Finding>)> {
        let mut findings = self.search(runners)?;
        let runner = &mut runners[0];
        if let Some(failure) = &findings.failure {
            self.announce(runner, failure, findings.scaling.as_ref())?;
        }
        self.shrink(runner, &mut findings)?;
        if let Some(failure) = &mut findings.failure {
            self.check_answer(runner, failure)?;
        }
        let failure = findings.failure.clone();
        let result = self.report(findings)?;
        let (explanation, scaling) = (result.failure.explanation.as_ref(), result.scaling.as_ref());
        let finding = match failure.and_then(|it| self.finding(&it, explanation, scaling)) {
            None => self.note.after_pass(self.cx),
            finding => finding.inspect(|it| self.note.keep(it)),
        };
        Ok((result, finding))
    }

    fn is_automatic(&self) -> bool {
        self.request.is_automatic
    }

    /// An answer from a run with undefined behaviour can neither accuse the solution nor be saved.
    fn check_answer(&mut self, runner: &mut Runner, failure: &mut Trial) -> Result<()> {
        let is_answered = failure.is_checked() && !failure.of_reference && !failure.is_sanitized;
        if self.tester.comparing == Comparing::WithSlowVersion && is_answered {
            // Its output is no answer to save, unless the user asks for the difference itself.
            (failure.case.answer).take_if(|_| failure.result.verdict != Verdict::Wa);
            return Ok(());
        }
        let Some(reference) = self.reference.as_mut().filter(|_| is_answered) else {
            return Ok(());
        };
        let debug = DebugBuilds::new(self.cx, runner, self.plan, reference)?;
        let Some(fault) = debug.fault_on(self.cx, runner, &failure.case)? else {
            return Ok(());
        };
        failure.case.answer = None;
        if matches!(
            failure.result.verdict,
            Verdict::Wa | Verdict::Unsure | Verdict::Je
        ) {
            (failure.result, failure.of_reference) = (fault.result, true);
            reference.clone_from(fault.solution);
        } else {
            let (name, cause) = (&reference.name, fault.explanation.cause);
            let notice = format!("this input has no answer, because {name} fails on it: {cause}");
            self.cx.notice(notice);
        }
        Ok(())
    }
}
