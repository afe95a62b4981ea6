//! The commands that change a problem's files, and undoing them.

use anyhow::{Context as _, Result, bail, ensure};

use super::bench::{FrontEnd, Request, Workbench};
use super::form::{self, Form, Topic};
use super::jobs::Accept;
use super::loaded::Loaded;
use super::results::Mark;
use super::state::Message;
use super::work::{self, Work};
use crate::ops::edit::{self, Edit, Setting, StoredCase};
use crate::ops::helper::Helper;
use crate::ops::submit;
use crate::verdict::Verdict;
use crate::workspace::{Case, Conflict, SiteVerdict};

impl Workbench {
    pub(super) fn open_form(&mut self, topic: Topic) -> Result<()> {
        self.state.form = Some(Form::new(self.loaded()?, topic)?);
        Ok(())
    }

    pub(super) fn open_case_form(&mut self, case: Option<&Case>) -> Result<()> {
        let loaded = self.loaded()?;
        case.map(|_| loaded.ensure_current()).transpose()?;
        self.state.form = Some(Form::of_case(loaded, case)?);
        Ok(())
    }

    /// Answers the form with what is in its fields. If that fails, the form stays open.
    pub fn confirm(&mut self, texts: [String; 2]) {
        let outcome = self.try_confirm(texts);
        self.report(outcome);
    }

    pub fn try_confirm(&mut self, texts: [String; 2]) -> Result<()> {
        let mut form = self.state.form.take().context("no form is open")?;
        let outcome = self.answer(&mut form, texts);
        self.state.form = outcome.is_err().then_some(form);
        outcome
    }

    fn answer(&mut self, form: &mut Form, texts: [String; 2]) -> Result<()> {
        let (loaded, text) = (&form.loaded, texts[0].trim());
        match form.topic {
            Topic::Case => self.write_case(form, texts)?,
            Topic::Tolerance => self.set(loaded, &form::tolerance(text)?)?,
            Topic::Limits => self.set(loaded, &form::limits(text, loaded.plan.problem.limits)?)?,
            Topic::Description => {
                self.set(
                    loaded,
                    &Setting::checked_input(&loaded.plan.problem, &texts[0])?,
                )?;
            }
            Topic::Input => {
                let lines = Vec::from_iter(text.split(';').map(str::trim));
                self.set(loaded, &Setting::Input(lines.join("\n")))?;
                self.begin_after_judging(Work::Stress);
            }
            Topic::SiteVerdict => self.record_site_verdict(loaded, &SiteVerdict::parse(text)?)?,
            Topic::Submit {
                has_failed,
                has_finding,
            } => {
                // The user agreed to force only the text that they saw fail.
                loaded.ensure_current()?;
                self.state.say("submitting…");
                let request = submit::Request {
                    selection: loaded.selection.clone(),
                    force: has_failed,
                    despite_finding: has_finding,
                    paste: self.lacks_extension,
                };
                self.stop_check();
                let job = work::submit(&self.sender, loaded.clone(), request, self.front_end);
                self.jobs.submission = Some(job);
            }
        }
        Ok(())
    }

    /// Changes a case with no form, or adds one if none is named. `None` leaves a text as it is.
    /// Returns the case's name.
    pub fn save_case(&mut self, name: Option<&str>, texts: [Option<String>; 2]) -> Result<String> {
        let row = name.map(|it| self.state.results.named(it)).transpose()?;
        let mut form = Form::of_case(self.loaded()?, row.map(|it| &it.case))?;
        let ([input, answer], [old_input, old_answer]) = (texts, form.texts.clone());
        let texts = [input.unwrap_or(old_input), answer.unwrap_or(old_answer)];
        self.write_case(&mut form, texts)?;
        self.next_case.clone().context("the case is gone")
    }

    fn write_case(&mut self, form: &mut Form, texts: [String; 2]) -> Result<()> {
        let is_edited = |case: &&Case| form.stored.as_ref().is_some_and(|it| it.name == case.name);
        let edited = form.loaded.plan.cases.iter().find(is_edited);
        let problem = form.loaded.problem_for(edited)?;
        let texts = texts.map(|text| match text.is_empty() || text.ends_with('\n') {
            true => text,
            false => text + "\n",
        });
        let written = match &form.stored {
            Some(stored) => stored.write(problem, texts),
            None => StoredCase::next(problem)?.write(problem, texts),
        };
        match written {
            Err(error) if error.is::<Conflict>() => {
                (form.stored, form.label) = (None, "a new case".to_owned());
                bail!("{error}: save again to keep this as a new case")
            }
            written => written.map(|edit| self.record(&form.loaded, edit)),
        }
    }

    fn record(&mut self, loaded: &Loaded, edit: Edit) {
        self.state.message = Some(Message {
            is_edit: true,
            undo: edit.saved.map(|it| it.to_string()),
            ..Message::of_outcome(true, edit.summary.clone())
        });
        self.next_case.clone_from(&edit.case);
        self.edits.push((loaded.source().path.clone(), edit));
        self.reload();
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let last = self.last_edit().context("there is nothing to undo")?;
        let (_, edit) = self.edits.remove(last);
        edit.undo.apply()?;
        self.state.say(format!("undone: {}", edit.summary));
        self.next_case = edit.case;
        self.reload();
        Ok(())
    }

    pub(super) fn delete_case(&mut self, case: &Case) -> Result<()> {
        let loaded = self.loaded()?;
        loaded.ensure_current()?;
        let edit = StoredCase::of(loaded.problem_for(Some(case))?, case)?.delete()?;
        self.record(&loaded, edit);
        Ok(())
    }

    /// The case with this name and its output, if the run was sound and is not accepted already.
    fn output(&self, loaded: &Loaded, case: &str) -> Result<(&Case, Vec<u8>)> {
        loaded.ensure_current()?;
        ensure!(
            !loaded.plan.problem.is_interactive(),
            "the interactor decides what is right, so there is no answer to keep"
        );
        let row = self.state.results.named(case)?;
        let texts = row.fresh().and_then(|run| run.texts.as_ref());
        match (row.mark(), texts.and_then(|it| it.output.file.as_ref())) {
            (Mark::Unchecked | Mark::Failed(Verdict::Wa), Some(file)) => {
                let output = std::fs::read(file).context("cannot read the output")?;
                Ok((&row.case, output))
            }
            (Mark::Passed, _) => bail!("this output is accepted already"),
            (Mark::Failed(verdict), _) => {
                bail!("a {} leaves no output to trust", verdict.in_words())
            }
            _ => bail!("this case has not run yet"),
        }
    }

    /// The output is accepted once the debug build has found nothing wrong with the run.
    pub(super) fn check_output(&mut self, case: Case, how: Accept) -> Result<()> {
        let loaded = self.loaded()?;
        loaded.problem_for(Some(&case))?;
        self.output(&loaded, &case.name)?;
        self.begin_after_judging(Work::Accept(case, how));
        Ok(())
    }

    pub(super) fn accept_output(&mut self, case: &str, how: Accept) -> Result<()> {
        let loaded = self.loaded()?;
        let (case, output) = self.output(&loaded, case)?;
        let problem = loaded.problem_for(Some(case))?;
        let edit = match how == Accept::AsAnotherAnswer && case.answer.is_some() {
            true => edit::allow(problem, case, &output)?,
            false => StoredCase::of(problem, case)?.set_answer(output)?,
        };
        self.record(&loaded, edit);
        Ok(())
    }

    pub(super) fn start_helper(&mut self, helper: Helper) -> Result<()> {
        let loaded = self.loaded()?;
        let (problem, solution) = (&loaded.plan.problem, loaded.source());
        let (edit, file) =
            loaded.quietly(|cx| edit::start_helper(cx, problem, helper, solution))?;
        self.record(&loaded, edit);
        if self.front_end == FrontEnd::Terminal {
            self.new_helper.clone_from(&file);
        }
        self.requests.extend(file.map(Request::EditNew));
        Ok(())
    }

    pub(super) fn toggle_letter_case(&mut self) -> Result<()> {
        let loaded = self.loaded()?;
        let ignores = form::comparison(&loaded.plan.problem)?.ignore_case;
        self.set(&loaded, &Setting::IgnoreCase(!ignores))
    }

    fn set(&mut self, loaded: &Loaded, setting: &Setting) -> Result<()> {
        let edit = setting.save(&loaded.plan.problem, || {
            loaded.read_again(&self.sender.cancel)
        })?;
        self.record(loaded, edit);
        Ok(())
    }
}
