//! The commands as a menu: what each is called, and which of them apply now.

use super::commands::Command::{self, *};
use super::results::Row;
use super::state::State;
use crate::language::Family;

impl Command {
    pub fn title(self) -> &'static str {
        match self {
            SelectCase(_) => "Select the case",
            SelectProblem(_) => "Open the problem",
            AddCase => "Add a case",
            EditCase => "Edit the case",
            DeleteCase => "Delete the case",
            TakeOutput => "Take the output as the answer",
            AllowOutput => "Allow the output too",
            StartChecker => "Start a checker",
            StartInteractor => "Start an interactor",
            StartBruteForce => "Start a brute force",
            StartGenerator => "Start a generator",
            EditDescription => "Edit the input description",
            SetTolerance => "Set the tolerance",
            SetLimits => "Set the limits",
            ToggleLetterCase => "Switch whether letter case counts",
            Undo => "Undo the last edit",
            CloseForm => "Cancel",
            Judge => "Judge",
            JudgeCase => "Run the case",
            Stop => "Stop",
            Stress => "Stress",
            Keep => "Keep the failing input as a case",
            Prints => "Show the debug prints",
            Debug => "Debug the case",
            RunByHand => "Run by hand",
            Edit => "Show the source",
            Submit => "Submit",
            Accepted => "The site accepted it",
            Rejected => "The site rejected it",
            ListContests => "List past contests",
            OpenContest(_) => "Open the contest",
            ToggleWholeCase => "Show the whole case or its sub-test",
        }
    }

    /// It acts on the selected case.
    pub fn is_about_case(self) -> bool {
        matches!(
            self,
            EditCase | DeleteCase | TakeOutput | AllowOutput | JudgeCase | Prints | Debug
        )
    }
}

impl State {
    pub(super) fn is_editable(&self, row: &Row) -> bool {
        let loaded = self.results.loaded.as_ref();
        let problem = loaded.and_then(|it| it.problem_for(Some(&row.case)).ok());
        // A case that is no file of its own is in cph's, or else in a text that is not ours to change.
        problem.is_some_and(|it| row.case.input.file().is_some() || it.tests.is_file())
    }

    pub fn has_debugger(&self) -> bool {
        let loaded = self.results.loaded.as_ref();
        loaded.is_some_and(|it| {
            let language = &it.source().language;
            !it.plan.problem.is_interactive()
                && (language.family == Family::Python || !language.debug_flags.is_empty())
        })
    }

    /// The likeliest first.
    pub fn actions(&self) -> Vec<Command> {
        let (results, row) = (&self.results, self.results.row());
        let Some(loaded) = &results.loaded else {
            let judge = self.file.is_some().then_some(Judge);
            return judge.into_iter().chain([ListContests]).collect();
        };
        let is_running = self.activity.is_some() || self.check.iter().any(|it| it.is_running);
        let is_editable = row.is_some_and(|it| self.is_editable(it));
        let offers_output = is_editable && row.is_some_and(|it| self.offers_output(it));
        let has_answer = row.is_some_and(|it| it.case.answer.is_some());
        let can_keep = row.and_then(Row::sub_test).is_some_and(|it| it.fails_alone)
            || self.found().is_some_and(|it| it.unsaved.is_some());
        let is_on_site = !loaded.plan.is_practice;
        let all = [
            (CloseForm, self.form.is_some() || self.contests.is_some()),
            (Stop, is_running),
            (Judge, true),
            (Submit, true),
            (Stress, true),
            (Keep, can_keep),
            (Debug, row.is_some() && self.has_debugger()),
            (JudgeCase, row.is_some()),
            (Prints, row.is_some()),
            (TakeOutput, offers_output),
            (AllowOutput, offers_output && has_answer),
            (AddCase, true),
            (EditCase, is_editable),
            (DeleteCase, is_editable),
            (Undo, self.can_undo),
            (Edit, true),
            (RunByHand, true),
            (Accepted, is_on_site),
            (Rejected, is_on_site),
            (SetTolerance, true),
            (ToggleLetterCase, true),
            (SetLimits, true),
            (EditDescription, true),
            (StartBruteForce, true),
            (StartGenerator, true),
            (StartChecker, true),
            (StartInteractor, true),
            (ListContests, true),
        ];
        Vec::from_iter(all.into_iter().filter(|it| it.1).map(|it| it.0))
    }
}
