//! Brings the state up to date with what the jobs tell.

use std::sync::Arc;

use anyhow::Result;

use super::bench::{FrontEnd, Request, Workbench};
use super::jobs::{Kind, Update};
use super::loaded::Loaded;
use super::results::Results;
use super::state::{Message, Stress};
use super::work::Work;
use crate::event::Event;
use crate::ops::board::Saved;
use crate::results::StressOutcome;

impl Workbench {
    pub fn update(&mut self, update: Update) {
        if !update.cancel.is_raised() {
            let outcome = self.try_update(*update.kind);
            self.report(outcome);
        }
    }

    fn try_update(&mut self, kind: Kind) -> Result<()> {
        let state = &mut self.state;
        match kind {
            Kind::Sources(sources, saved) => self.on_save(sources, saved),
            Kind::Marks(marks) => state.marks = marks,
            Kind::Loaded(Ok(loaded)) => {
                self.on_loaded(loaded);
                self.read_site_verdicts()?;
            }
            Kind::Loaded(Err(error)) => {
                state.results = Results::unreadable(format!("{error:#}"));
                (state.activity, state.stress, self.is_loading) = (None, None, false);
            }
            Kind::Outdated => self.outdate(),
            Kind::Task(task) => self.on_task(&task)?,
            Kind::Message(message) => state.message = Some(message),
            Kind::Request(request) => self.requests.push(request),
            Kind::Activity(activity) => state.activity = Some(activity),
            Kind::Judging(event) => self.on_judging(event),
            Kind::Case(result, texts) => {
                let (name, stress) = (result.name.clone(), state.stress.as_ref());
                state.results.record(result, texts);
                if let Some(stress) = stress.filter(|it| it.saved.as_ref() == Some(&name)) {
                    state.results.explain(&name, stress.cause.clone());
                }
            }
            Kind::Prints(case, prints) if prints.is_empty() => state.say(format!(
                "with LOCAL and DEBUG defined, it prints nothing on stderr for {case}"
            )),
            Kind::Prints(case, prints) => state.results.add_prints(&case, prints),
            Kind::SubTest(case, texts) => state.results.add_sub_test(&case, texts),
            Kind::NoExtension => self.lacks_extension = true,
            Kind::Submitted(it) => {
                _ = state
                    .submitted
                    .insert(it.id.clone(), it.source_hash.clone())
            }
            Kind::Crash(case, explanation) => state.results.add_crash(&case, explanation),
            Kind::SoundOutput(case, how) => self.accept_output(&case, how)?,
            Kind::Stressed(mut stress) => {
                let is_sure = matches!(stress.conclusion.outcome, StressOutcome::Failed);
                self.next_work = stress.unsaved.take_if(|_| is_sure).map(Work::Save);
                state.stress = Some(stress);
            }
            Kind::Checked(check) => self.on_checked(check),
            Kind::Saved {
                file,
                case,
                edit,
                is_from_stress,
            } => {
                // The user may have gone on to another file meanwhile, and then stays there.
                if state.file.as_ref() == Some(&file) {
                    if let Some(stress) = state.stress.as_mut().filter(|_| is_from_stress) {
                        stress.saved = Some(case.clone());
                    }
                    self.next_case = Some(case);
                    self.reload();
                }
                self.edits
                    .extend(edit.transpose()?.map(|edit| (file, edit)));
            }
            Kind::Debuggee(debuggee) => {
                self.stop();
                self.requests.push(Request::Debug(debuggee.into()));
            }
            Kind::Done(outcome) => {
                let next = self.next_work.take();
                self.stop();
                outcome?;
                next.into_iter().for_each(|work| self.begin(work));
                self.check_if_due();
            }
        }
        Ok(())
    }

    fn on_save(&mut self, sources: Vec<Saved>, saved: Option<Saved>) {
        self.sources = sources;
        let follows_saves = self.front_end == FrontEnd::Terminal;
        if let Some((file, _)) = saved.filter(|it| follows_saves && !self.received.contains(it)) {
            (self.state.message, self.state.contests) = (None, None);
            match self.loaded().ok().filter(|it| it.version.uses(&file)) {
                None => return self.open(file),
                // Where the system sends no events, this may be the first sign of the save.
                Some(loaded) if !self.is_loading && !loaded.version.is_current() => self.reload(),
                Some(_) => {}
            }
        }
        self.read_board();
    }

    fn on_loaded(&mut self, loaded: Arc<Loaded>) {
        self.is_loading = false;
        let state = &mut self.state;
        let still_holds = |it: &Stress| loaded.version.extends(&it.loaded.version);
        state.stress = state.stress.take().filter(still_holds);
        if let Some(stress) = &mut state.stress {
            stress.loaded = Arc::clone(&loaded);
        }
        let wanted = self.next_case.take();
        state.results.reload(loaded, wanted.as_deref());
        if state.results.is_untouched {
            // This readies the compiler for the first save.
            self.begin(Work::Judge(Vec::new()));
            self.state.results.drop_stale();
            self.state.activity = None;
        } else {
            self.judge_all();
        }
    }

    fn on_judging(&mut self, event: Event) {
        let state = &mut self.state;
        match event {
            Event::Built { .. } => state.activity = Some("running".to_owned()),
            // A site's stub need not compile before it has code.
            Event::Solution { .. } if state.results.is_stub() => {}
            Event::Solution { result, .. } => state.results.conclude(result),
            Event::Failed(failure) => {
                self.failed_case = failure.case.as_ref().map(|case| case.name.clone());
                if let Some(case) = failure.case {
                    state.results.add_evidence(case);
                }
                state.activity = Some("finding the cause".to_owned());
            }
            Event::Explained { cause, .. } => {
                if let Some(case) = self.failed_case.take() {
                    state.results.explain(&case, cause);
                }
            }
            Event::Progress(_) => {}
            event => state.message = Message::of_event(event).or(state.message.take()),
        }
    }
}
