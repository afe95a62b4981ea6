//! The actions that change a problem's files, and undoing them.

use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};

use super::control::Live;
use super::dialog::{CaseForm, Dialog, Question};
use super::news::Kept;
use super::remark::Remark;
use super::round::Mark;
use super::terminal::Terminal;
use super::work::Work;
use crate::compare::Comparison;
use crate::ops::edit::{self, Edit, Setting, StoredCase};
use crate::ops::editor::Editor;
use crate::ops::follow::Loaded;
use crate::verdict::Verdict;
use crate::workspace::{Case, Checker, Conflict};

impl Live {
    pub(super) fn add_case(&mut self) -> Result<()> {
        let loaded = self.loaded()?;
        loaded.keeper_of(None)?;
        self.screen.dialog = Some(CaseForm::open(&loaded, None)?);
        Ok(())
    }

    fn selected_case(&self) -> Result<(Arc<Loaded>, &Case)> {
        let (loaded, row) = (self.loaded()?, self.screen.round.row());
        loaded.ensure_current()?;
        Ok((loaded, &row.context("there is no case: `a` adds one")?.case))
    }

    fn record(&mut self, loaded: &Loaded, edit: Edit) {
        self.screen.remark = Some(Remark::of_outcome(true, edit.summary.clone()));
        self.wanted_case.clone_from(&edit.case);
        self.edits.push((loaded.source().path.clone(), edit));
        self.reload();
    }

    /// The user may have gone on to another file meanwhile, and then stays there.
    pub(super) fn on_kept(&mut self, kept: Kept) -> Result<()> {
        if self.screen.file.as_ref() == Some(&kept.file) {
            self.screen.remark = kept.caveat.map(Remark::plain);
            self.wanted_case = Some(kept.case);
            self.reload();
        }
        let edit = kept.edit.transpose()?;
        self.edits.extend(edit.map(|edit| (kept.file, edit)));
        Ok(())
    }

    /// The place among the edits of the last one made to the problem on screen.
    pub(super) fn last_edit(&self) -> Option<usize> {
        self.edits
            .iter()
            .rposition(|(file, _)| Some(file) == self.screen.file.as_ref())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let last = self.last_edit().context("there is nothing to undo")?;
        let (_, edit) = self.edits.remove(last);
        edit.undo.apply()?;
        self.screen.say(format!("undone: {}", edit.summary));
        self.wanted_case = edit.case;
        self.reload();
        Ok(())
    }

    pub(super) fn edit_case(&mut self) -> Result<()> {
        let (loaded, case) = self.selected_case()?;
        let stored = StoredCase::of(loaded.keeper_of(Some(case))?, case)?;
        self.screen.dialog = Some(CaseForm::open(&loaded, Some(stored))?);
        Ok(())
    }

    pub(super) fn delete_case(&mut self) -> Result<()> {
        let (loaded, case) = self.selected_case()?;
        let edit = StoredCase::of(loaded.keeper_of(Some(case))?, case)?.delete()?;
        self.record(&loaded, edit);
        Ok(())
    }

    /// That of the selected case, if the run was sound and its output is not accepted already.
    fn output(&self) -> Result<Vec<u8>> {
        let (loaded, _) = self.selected_case()?;
        ensure!(
            !loaded.plan.problem.is_interactive(),
            "the interactor decides what is right, so there is no answer to keep"
        );
        let row = self.screen.round.row().context("there is no case")?;
        match (row.mark(), row.fresh().and_then(|run| run.texts.as_ref())) {
            (Mark::Unchecked | Mark::Failed(Verdict::Wa), Some(texts)) => {
                std::fs::read(&texts.output_file).context("cannot read the output")
            }
            (Mark::Passed, _) => bail!("this output is accepted already"),
            (Mark::Failed(verdict), _) => {
                bail!("a {} leaves no output to trust", verdict.in_words())
            }
            _ => bail!("this case has not run yet"),
        }
    }

    pub(super) fn take_output(&mut self) -> Result<()> {
        let (output, (loaded, case)) = (self.output()?, self.selected_case()?);
        let edit = StoredCase::of(loaded.keeper_of(Some(case))?, case)?.set_answer(output)?;
        self.record(&loaded, edit);
        Ok(())
    }

    pub(super) fn allow_output(&mut self) -> Result<()> {
        let (output, (loaded, case)) = (self.output()?, self.selected_case()?);
        if case.answer.is_none() {
            return self.take_output();
        }
        let edit = edit::allow(loaded.keeper_of(Some(case))?, case, &output)?;
        self.record(&loaded, edit);
        Ok(())
    }

    pub(super) fn start_checker(&mut self, terminal: &mut Terminal) -> Result<()> {
        let loaded = self.loaded()?;
        let (session, problem) = (&loaded.session, &loaded.plan.problem);
        let (edit, file) = session.run(&|_| {}, &self.post.cancel, |cx| {
            edit::start_checker(cx, problem)
        })?;
        self.record(&loaded, edit);
        match Editor::find(&session.workspace, self.options.editor.as_deref())?.zip(file) {
            Some((editor, file)) if editor.opens_new_files() => {
                self.open_in(&editor, &file, None, terminal)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn comparison(&self) -> Result<Comparison> {
        match self.loaded()?.plan.problem.check.checker {
            Checker::Compare(rules) => Ok(rules),
            Checker::Programs(_) => {
                bail!("this problem has a checker, which decides what is right")
            }
        }
    }

    pub(super) fn toggle_letter_case(&mut self) -> Result<()> {
        let setting = Setting::IgnoreCase(!self.comparison()?.ignore_case);
        self.set(&*self.loaded()?, &setting)
    }

    fn set(&mut self, loaded: &Loaded, setting: &Setting) -> Result<()> {
        let edit = setting.save(&loaded.plan.problem, || {
            loaded.again(&self.post.cancel).map(drop)
        })?;
        self.record(loaded, edit);
        Ok(())
    }

    /// A dialog that fails stays open, with all that was typed.
    pub(super) fn confirm(&mut self) -> Result<()> {
        let mut dialog = self.screen.dialog.take();
        let outcome = match &mut dialog {
            Some(Dialog::Case(form)) => self.save_case(form),
            Some(Dialog::Prompt(prompt)) => prompt.setting().and_then(|setting| {
                match setting {
                    Some(setting) => self.set(&prompt.loaded, &setting)?,
                    None => {
                        // Leave to force is for the text that was seen to fail.
                        prompt.loaded.ensure_current()?;
                        let is_forced = prompt.question == Question::Submit { has_failed: true };
                        self.submit(&prompt.loaded, is_forced);
                    }
                }
                if prompt.question == Question::Input {
                    self.begin_after_judging(Work::Stress);
                }
                Ok(())
            }),
            Some(Dialog::Help(_)) | None => Ok(()),
        };
        self.screen.dialog = dialog.filter(|_| outcome.is_err());
        outcome
    }

    fn save_case(&mut self, form: &mut CaseForm) -> Result<()> {
        let is_edited = |case: &&Case| form.stored.as_ref().is_some_and(|it| it.name == case.name);
        let problem = form
            .loaded
            .keeper_of(form.loaded.plan.cases.iter().find(is_edited))?;
        let written = match &form.stored {
            Some(stored) => stored.write(problem, form.texts()),
            None => StoredCase::next(problem)?.write(problem, form.texts()),
        };
        match written {
            Err(error) if error.is::<Conflict>() => {
                form.stored = None;
                bail!("{error}: save again to keep this as a new case")
            }
            written => written.map(|edit| self.record(&form.loaded, edit)),
        }
    }
}
