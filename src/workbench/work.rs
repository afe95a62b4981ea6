//! Runs the operations as jobs, and turns their events into updates.

use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result, bail};

use super::bench::{FrontEnd, Request};
use super::jobs::{Accept, Job, Kind, Sender};
use super::loaded::Loaded;
use super::results::Row;
use super::state::{Message, Stress};
use super::texts::Texts;
use crate::build::Profile;
use crate::event::{Activity, Copied, Event, Sink};
use crate::judge::NotPrepared;
use crate::ops::debug::Debuggee;
use crate::ops::debug_builds::DebugBuilds;
use crate::ops::edit::Edit;
use crate::ops::{Context, Selection, Stdin, judge, practice, stress, sub_test, submit};
use crate::report;
use crate::results::{
    CaseResult, Cause, Failure, Report, SolutionResult, StressOutcome, StressResult,
};
use crate::verdict::Verdict;
use crate::workspace::{Case, Cleaning, Data, Plan};

pub enum Work {
    /// These cases of the loaded plan, in this order. With none, it is only built.
    Judge(Vec<Case>),
    Stress,
    /// Saves an input that stress found.
    Save(Case),
    /// Saves the case's failing sub-test.
    SubTest(Case),
    /// Runs the local build.
    Prints(Case),
    /// Makes sure that the output does not come from a hidden crash.
    Accept(Case, Accept),
    /// Gets ready to debug it on this input.
    Debug(Data),
}

impl Work {
    pub fn activity(&self) -> &'static str {
        match self {
            Self::Judge(_) => "building",
            Self::Stress => "stress",
            Self::Save(_) => "saving",
            Self::SubTest(_) => "finding the sub-test",
            Self::Prints(_) => "building with debug macros",
            Self::Accept(..) => "checking the output",
            Self::Debug(_) => "building for the debugger",
        }
    }

    pub fn start(self, workbench: &Sender, loaded: Arc<Loaded>) -> Job {
        let (lasting, is_from_stress) = (workbench.clone(), matches!(self, Self::Save(_)));
        workbench.spawn_worker(move |sender| {
            let sink = |event| match event {
                // Writing a case changes the problem, which cancels this job, so `sender` is no use.
                Event::Saved { case, written, .. } => {
                    let base = &loaded.session.workspace.base;
                    let files = written.iter().map(|file| base.join(file));
                    lasting.send(Kind::Saved {
                        file: loaded.source().path.clone(),
                        edit: (!written.is_empty()).then(|| Edit::of_new_case(&case, files)),
                        case,
                        is_from_stress,
                    });
                }
                Event::Notice { message } if loaded.notices.contains(&message) => {}
                Event::Progress(_) => {}
                event => say(sender, event),
            };
            let work = |cx: Context<'_>| self.run(cx, &loaded, sender);
            // Not sooner: `Done` cancels the job, and the session of a cancelled job precompiles nothing.
            let outcome = loaded.session.run(&sink, &sender.cancel, work);
            sender.send(Kind::Done(outcome));
        })
    }

    fn run(self, cx: Context<'_>, loaded: &Arc<Loaded>, sender: &Sender) -> Result<()> {
        let (plan, selection) = (&loaded.plan, loaded.selection.clone());
        match self {
            Self::Judge(cases) => {
                judge(cx, loaded, cases, sender)?;
                // It is read here so that the state can show it.
                plan.problem.known_description();
            }
            Self::Stress => sender.send(Kind::Stressed(stress(cx, loaded, sender)?)),
            Self::Save(case) => _ = stress::save(cx, plan, &case, &selection.overrides)?,
            Self::SubTest(case) => {
                let cases = vec![case.name];
                sub_test::save(cx, &Selection { cases, ..selection })?;
            }
            Self::Prints(case) => prints(cx, loaded, case, sender)?,
            Self::Accept(case, how) => {
                if finds_hidden_crash(cx, plan, &[&case], sender)? {
                    bail!("the debug build fails on this case, so its output is not taken");
                }
                sender.send(Kind::SoundOutput(case.name, how));
            }
            Self::Debug(input) => {
                let debuggee = Debuggee::prepare(cx, &selection, &input)?;
                sender.send(Kind::Debuggee(debuggee.context("it does not compile")?));
            }
        }
        Ok(())
    }
}

fn say(sender: &Sender, event: Event) {
    if let Some(message) = Message::of_event(event) {
        sender.send(Kind::Message(message));
    }
}

fn judge(cx: Context<'_>, loaded: &Loaded, cases: Vec<Case>, sender: &Sender) -> Result<()> {
    let sink: &dyn Sink = &|event| {
        // Without these, the whole case stays in view.
        if let Event::Failed(Failure {
            case: Some(case),
            verdict,
            ..
        }) = &event
            && let Ok(Some(texts)) = Texts::of_sub_test(&loaded.plan, case, *verdict)
        {
            sender.send(Kind::SubTest(case.name.clone(), texts));
        }
        sender.send(Kind::Judging(event));
    };
    let (cx, mut plan) = (Context { sink, ..cx }, loaded.plan.clone());
    plan.cases = cases;
    if plan.cases.is_empty() {
        return build(cx, &plan);
    }
    let on_case = |result, texts| sender.send(Kind::Case(result, texts));
    let report = judge_keeping_texts(cx, loaded, &plan, on_case)?;
    let results = Vec::from_iter(report.solutions().flat_map(|it| &it.cases));
    let count = |verdict| results.iter().filter(|it| it.verdict == verdict).count();
    let (passed, slow) = (count(Verdict::Ac), count(Verdict::Tle));
    if passed > 0 && slow > 0 && passed + slow == loaded.plan.cases.len() {
        // If that fails, later versions only have nothing to be compared with.
        _ = stress::keep_slow_version(cx, &loaded.plan, || loaded.version.is_current());
    }
    let unanswered = plan
        .cases
        .iter()
        .zip(results)
        .filter(|it| it.1.is_unanswered);
    let cases = Vec::from_iter(unanswered.map(|(case, _)| case));
    if !cases.is_empty() {
        finds_hidden_crash(cx.quiet(), &plan, &cases, sender)?;
    }
    Ok(())
}

/// Sends a result only if the build fails.
fn build(cx: Context<'_>, plan: &Plan) -> Result<()> {
    let (problem, solution) = (&plan.problem, &plan.solutions[0]);
    let request = problem.solution_build(&solution.source, plan.profile);
    if let Err(failure) = cx.runner().build(request)? {
        let (verdict, why) = NotPrepared::Solution(solution.source.path.clone(), failure).verdict();
        cx.send(Event::Solution {
            problem: problem.id.clone(),
            result: SolutionResult::unrun(solution, verdict, why).into(),
        });
    }
    Ok(())
}

/// Sends the crash of each case on which the normal build ran well, and a debug build does not.
fn finds_hidden_crash(
    cx: Context<'_>,
    plan: &Plan,
    cases: &[&Case],
    sender: &Sender,
) -> Result<bool> {
    let (runner, mut has_crashed) = (&mut cx.runner(), false);
    let builds = DebugBuilds::new(cx, runner, plan, &plan.solutions[0])?;
    for case in cases {
        if let Some(fault) = builds.fault_on(cx, runner, case)? {
            sender.send(Kind::Crash(case.name.clone(), fault.explanation));
            has_crashed = true;
        }
    }
    Ok(has_crashed)
}

/// It is `judge --local` on one case. That verdict is not the site's, and is dropped.
fn prints(cx: Context<'_>, loaded: &Loaded, case: Case, sender: &Sender) -> Result<()> {
    let mut plan = loaded.plan.clone().with_cases(vec![case]);
    plan.profile = Profile::Local;
    let cancel = &cx.cancel.child();
    let on_case = |result: CaseResult, texts: Option<Texts>| {
        if let Some(texts) = texts {
            sender.send(Kind::Prints(result.name, texts.stderr));
            cancel.raise();
        }
    };
    let report = judge_keeping_texts(Context { cancel, ..cx }.quiet(), loaded, &plan, on_case);
    if !cancel.is_raised() {
        let why = String::from_iter(report?.solutions().map(|it| &*it.message));
        bail!("the local build did not run:\n{why}");
    }
    Ok(())
}

/// Each case's texts are indexed and marked here, so that the workbench's thread never waits for it.
fn judge_keeping_texts(
    cx: Context<'_>,
    loaded: &Loaded,
    plan: &Plan,
    on_case: impl Fn(CaseResult, Option<Texts>) + Sync,
) -> Result<Report> {
    let folder = Texts::folder()?;
    let sink: &dyn Sink = &|event| match event {
        Event::Case {
            index,
            result,
            files,
            ..
        } => {
            let texts = files.map(|it| Texts::of_run(&it, &folder, plan, index, &result));
            let texts = texts.and_then(|it| it.inspect_err(|error| cx.error(error)).ok());
            on_case(result, texts);
        }
        event => cx.send(event),
    };
    let request = judge::Request {
        selection: loaded.selection.clone(),
        keep: Some(folder.path().to_owned()),
        ..judge::Request::default()
    };
    request.judge(Context { sink, ..cx }, std::slice::from_ref(plan))
}

/// It saves nothing: writing a case would cancel the job before its result is in.
fn stress(cx: Context<'_>, loaded: &Arc<Loaded>, sender: &Sender) -> Result<Stress> {
    let collector = Collector::default();
    let sink: &dyn Sink = &|event| match collector.take(event, loaded) {
        Some(Event::Progress(it)) => {
            sender.send(Kind::Activity(format!("stress: {}", report::doing(&it))))
        }
        other => other.into_iter().for_each(|event| cx.send(event)),
    };
    let mut request = stress::Request::default();
    request.no_save = true;
    let result = request.run(Context { sink, ..cx }, &loaded.selection)?;
    Ok(collector.into_stress(result, loaded))
}

/// Collects what a search tells only in events: the failure, its cause, and notices.
#[derive(Default)]
pub struct Collector(Mutex<(Option<Failure>, Cause, Vec<String>)>);

impl Collector {
    /// Gives any other event back.
    pub fn take(&self, event: Event, loaded: &Loaded) -> Option<Event> {
        let (failure, cause, notices) = &mut *self.0.lock().unwrap();
        match event {
            Event::Failed(it) => *failure = Some(it),
            Event::Explained { cause: it, .. } => *cause = it,
            Event::Notice { message } if !loaded.notices.contains(&message) => {
                notices.push(message)
            }
            event => return Some(event),
        }
        None
    }

    pub fn into_stress(self, mut result: StressResult, loaded: &Arc<Loaded>) -> Stress {
        let (failure, cause, notices) = self.0.into_inner().unwrap();
        let outcome = &result.conclusion.outcome;
        if matches!(outcome, StressOutcome::Passed) && result.largest_compared.is_none() {
            result.conclusion.line += "; answers not checked";
        }
        let can_save = (matches!(outcome, StressOutcome::Failed) || outcome.is_guess())
            && loaded.plan.problem.ensure_changeable().is_ok();
        Stress {
            row: (result.failure.case.clone()).map(|case| Row::new(case, None)),
            unsaved: result.failure.case.filter(|_| can_save),
            conclusion: result.conclusion,
            scaling: result.scaling,
            smaller_input: result.failure.smaller_input,
            failure,
            cause,
            notices,
            saved: None,
            loaded: Arc::clone(loaded),
        }
    }
}

/// It sends no results, as another file may be open by then.
pub fn submit(
    sender: &Sender,
    loaded: Arc<Loaded>,
    request: submit::Request,
    front_end: FrontEnd,
) -> Job {
    sender.spawn_worker(move |sender| {
        // The last message would take the place of any notice, so it has them all.
        let notices = Mutex::new(Vec::new());
        let sink = |event| match event {
            Event::Progress(Activity::Explaining { .. }) => {}
            Event::Notice { message } if loaded.notices.contains(&message) => {}
            Event::Notice { message } => notices.lock().unwrap().push(message),
            event => say(sender, event),
        };
        loaded.session.run(&sink, &sender.cancel, |cx| {
            let outcome = match loaded.plan.is_practice {
                true => submit_to_practice(cx, &loaded),
                false => submit_to_site(cx, &request, &loaded, sender, front_end),
            };
            let mut message = outcome.unwrap_or_else(|it| Message::error(&it));
            for notice in notices.lock().unwrap().iter() {
                message.text = format!("{}\n{notice}", message.text.trim_end());
            }
            sender.send(Kind::Message(message));
        });
    })
}

fn submit_to_practice(cx: Context<'_>, loaded: &Loaded) -> Result<Message> {
    let (id, file) = (&loaded.plan.problem.id, &loaded.source().path);
    let history = practice::open(cx.quiet())?.1;
    let letter = history.contest(None)?.letter(id);
    let letter = letter.context("the contest is over")?.to_string();
    let judged = practice::submit(cx, letter.as_ref(), Some(file))?;
    let text = format!("{}: {}", file.name(), judged.in_words());
    Ok(Message::of_outcome(judged.is_accepted(), text))
}

fn submit_to_site(
    cx: Context<'_>,
    request: &submit::Request,
    loaded: &Arc<Loaded>,
    sender: &Sender,
    front_end: FrontEnd,
) -> Result<Message> {
    // Printed from here, it could land in the middle of a frame.
    let tell_terminal = |sequence: &str| {
        sender.send(Kind::Request(Request::Sequence(sequence.to_owned())));
        front_end == FrontEnd::Terminal
    };
    let mut outcome = request.run(cx, &tell_terminal)?;
    if outcome.has_waited {
        sender.send(Kind::NoExtension);
    }
    // The editor may be on another machine, with the user's clipboard and browser.
    if let Some(it) = outcome.submitted.as_mut()
        && front_end == FrontEnd::Panel
        && !it.sent
    {
        let text = std::fs::read_to_string(&it.file).context("cannot read the bundle")?;
        let page = it.page.clone().filter(|_| !it.opened);
        sender.send(Kind::Request(Request::HandOver(text, page)));
        it.copied = Some(Copied::Clipboard);
    }
    let mut text = "not submitted: ".to_owned();
    match &outcome.finding {
        Some(finding) => text += &finding.labelled(),
        None => text.extend((outcome.report.solutions()).map(|it| it.failure("").headline())),
    }
    let account = outcome.submitted.as_ref().map(report::submission::account);
    let is_submitted = account.is_some();
    if is_submitted {
        sender.send(Kind::Submitted(Arc::clone(loaded)));
    }
    Ok(Message::of_outcome(is_submitted, account.unwrap_or(text)))
}

impl Stdin for Data {
    fn is_terminal(&self) -> bool {
        false
    }

    fn read(&self, _what: &str) -> Result<Vec<u8>> {
        self.read(Cleaning::None)
    }
}
