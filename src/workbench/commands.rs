//! What the user can ask for.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::bench::{Request, Workbench};
use super::form::Topic;
use super::jobs::Accept;
use super::results::Mark;
use super::whole::Part;
use super::work::Work;
use crate::ops::helper::Helper;
use crate::ops::{board, stress};
use crate::workspace::SiteVerdict;

/// Those about a case are about the selected one. Text comes by [`Workbench::paste`] and
/// [`Workbench::confirm`].
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    SelectCase(usize),
    SelectProblem(usize),
    AddCase,
    EditCase,
    DeleteCase,
    TakeOutput,
    AllowOutput,
    StartChecker,
    StartInteractor,
    StartBruteForce,
    StartGenerator,
    EditDescription,
    SetTolerance,
    SetLimits,
    ToggleLetterCase,
    Undo,
    CloseForm,
    Judge,
    JudgeCase,
    Stop,
    Stress,
    /// Saves the input that stress is unsure of or, with none, the case's failing sub-test.
    Keep,
    Prints,
    Debug,
    /// Runs it on what the user types.
    RunByHand,
    /// Opens the editor, at the fault if there is one.
    Edit,
    Submit,
    /// Notes that the site has accepted the solution.
    Accepted,
    /// Asks what the site said instead.
    Rejected,
    ListContests,
    /// By its place in the list, which this closes.
    OpenContest(usize),
    /// Shows the whole case in place of its failing sub-test, or the other way round.
    ToggleWholeCase,
}

impl Workbench {
    /// An error becomes the state's message.
    pub fn run(&mut self, command: Command) {
        let outcome = self.try_run(command);
        self.report(outcome);
    }

    pub fn try_run(&mut self, command: Command) -> Result<()> {
        let (state, new_helper) = (&mut self.state, self.new_helper.take());
        let case = state.results.row().map(|row| row.case.clone());
        let case = case.context("there is no case yet");
        match command {
            Command::SelectCase(index) => state.results.select(index),
            Command::SelectProblem(index) => self.open_problem(index)?,
            Command::AddCase => self.open_case_form(None)?,
            Command::EditCase => self.open_case_form(Some(&case?))?,
            Command::DeleteCase => self.delete_case(&case?)?,
            Command::TakeOutput => self.check_output(case?, Accept::AsTheAnswer)?,
            Command::AllowOutput => self.check_output(case?, Accept::AsAnotherAnswer)?,
            Command::StartChecker => self.start_helper(Helper::Checker)?,
            Command::StartInteractor => self.start_helper(Helper::Interactor)?,
            Command::StartBruteForce => self.start_helper(Helper::BruteForce)?,
            Command::StartGenerator => self.start_helper(Helper::Generator)?,
            Command::EditDescription => self.open_form(Topic::Description)?,
            Command::SetTolerance => self.open_form(Topic::Tolerance)?,
            Command::SetLimits => self.open_form(Topic::Limits)?,
            Command::ToggleLetterCase => self.toggle_letter_case()?,
            Command::Undo => self.undo()?,
            Command::CloseForm => (state.form, state.contests) = (None, None),
            Command::Accepted => {
                self.record_site_verdict(&*self.loaded()?, &SiteVerdict::ACCEPTED)?
            }
            Command::Rejected => self.open_form(Topic::SiteVerdict)?,
            Command::ListContests => self.list_contests()?,
            Command::OpenContest(index) => self.open_contest(index)?,
            Command::ToggleWholeCase => state.results.toggle_whole_case()?,
            Command::Judge if state.results.is_untouched => self.judge_all(),
            Command::Judge => self.reload(),
            Command::JudgeCase => {
                case?;
                let cases = state.results.begin_selected();
                self.begin(Work::Judge(cases));
            }
            Command::Stop => match self.stop_check() | self.stop() {
                true => self.state.say("stopped"),
                false => self.state.say("nothing is running"),
            },
            Command::Stress => {
                (state.stress, state.check, self.jobs.check) = (None, None, None);
                match self.loaded()?.has_inputs()? {
                    true => self.begin_after_judging(Work::Stress),
                    false => self.open_form(Topic::Input)?,
                }
            }
            Command::Keep => match state.found_mut().and_then(|it| it.unsaved.take()) {
                Some(input) => self.begin_after_judging(Work::Save(input)),
                None if state.check.iter().any(|it| it.is_running) => {
                    state.say("the check has no input to save yet")
                }
                None => {
                    let case = case?;
                    match state.found().and_then(|it| it.saved.as_ref()) == Some(&case.name) {
                        true => state.say(format!("that input is the case {} already", case.name)),
                        false => self.begin_after_judging(Work::SubTest(case)),
                    }
                }
            },
            Command::Prints => self.begin_after_judging(Work::Prints(case?)),
            Command::Debug => {
                let of_sub_test = state.results.shown_sub_test().is_some();
                let input = state.whole_text(Some(&case?.name), Part::Input, of_sub_test)?;
                self.begin_after_judging(Work::Debug(input));
            }
            Command::RunByHand => self.requests.push(Request::RunByHand),
            Command::Edit => {
                let file = state.file.clone().context("there is no file to open")?;
                let helper = new_helper.map(|it| (it, None));
                let (file, line) = helper.or(state.fault_place()).unwrap_or((file, None));
                self.requests.push(Request::Edit(file, line));
            }
            Command::Submit => {
                let has_failed = state.activity.is_none() && state.results.rows.is_empty()
                    || !matches!(state.results.mark(), Mark::Passed | Mark::Unknown)
                        && !state.results.only_lacks_answers();
                let loaded = self.loaded()?;
                let finding = loaded.quietly(|cx| stress::standing_finding(cx, &loaded.plan));
                let has_finding = finding.as_ref().is_some_and(|it| it.is_failure());
                self.open_form(Topic::Submit {
                    has_failed,
                    has_finding,
                })?;
                let said = self.state.site_verdict_on(&loaded);
                let said = said.map(|it| format!("the site has had this very file: {it}"));
                let lines = Vec::from_iter(finding.map(|it| it.labelled()).into_iter().chain(said));
                if !lines.is_empty() {
                    self.state.say(lines.join("\n"));
                }
            }
        }
        Ok(())
    }

    fn open_problem(&mut self, index: usize) -> Result<()> {
        if let Some(entry) = self.state.board.entries.get(index) {
            let file = board::main_file(&self.workspace()?, &entry.files);
            let file = file.with_context(|| format!("{} has no solution yet", entry.label))?;
            self.open(file.clone());
        }
        Ok(())
    }
}
