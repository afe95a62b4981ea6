//! What is known of the open file: its cases, and how far judging them has got.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use super::document::Document;
use super::loaded::Loaded;
use super::texts::Texts;
use crate::path::UserPath;
use crate::results::{
    CaseResult, Cause, Explanation, FailedCase, Location, SolutionResult, SubTest,
};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Case, Cleaning};

#[derive(Default)]
pub struct Results {
    pub loaded: Option<Arc<Loaded>>,
    /// Why there is nothing loaded.
    pub error: Option<String>,
    /// The solution is still the template, and has not been judged.
    pub is_untouched: bool,
    pub rows: Vec<Row>,
    pub selected: usize,
    /// The user chose the selected case, so no failure takes its place.
    is_pinned: bool,
    /// The user asked for the whole case in place of its failing sub-test.
    wants_whole_case: bool,
    /// Of all the cases, once they are judged.
    pub result: Option<Box<SolutionResult>>,
}

pub struct Row {
    pub case: Case,
    pub run: Option<Run>,
    /// Its place in the order of judging, if it is among those being judged.
    turn: Option<usize>,
    preview: OnceLock<(Document, Option<Document>)>,
}

pub struct Run {
    pub result: CaseResult,
    pub texts: Option<Texts>,
    /// Those of the one test in it that fails, when that is run alone.
    pub sub_test_texts: Option<Texts>,
    pub explanation: Option<Explanation>,
    /// What a local build prints, in which debug macros are on.
    pub prints: Option<Document>,
    /// It is of an earlier save, and stays in view only until there is a new one.
    pub is_stale: bool,
}

/// How a case or a solution stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Unknown,
    Passed,
    Failed(Verdict),
    /// It ran well, and there is no answer, or the output may be another right one.
    Unchecked,
}

impl Mark {
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Passed,
            Verdict::Unsure => Self::Unchecked,
            verdict => Self::Failed(verdict),
        }
    }
}

impl Row {
    pub(super) fn new(case: Case, run: Option<Run>) -> Self {
        let (turn, preview) = (None, OnceLock::new());
        Self {
            case,
            run,
            turn,
            preview,
        }
    }

    pub fn fresh(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| !run.is_stale)
    }

    pub fn sub_test(&self) -> Option<&SubTest> {
        self.fresh()?.result.evidence.as_ref()?.sub_test.as_ref()
    }

    pub fn has_sub_test_texts(&self) -> bool {
        self.run.iter().any(|run| run.sub_test_texts.is_some())
    }

    pub fn mark(&self) -> Mark {
        match self.fresh() {
            None => Mark::Unknown,
            Some(run) => match run.result.verdict {
                Verdict::Je if run.result.is_unanswered => Mark::Unchecked,
                verdict => Mark::of(verdict),
            },
        }
    }

    /// How its run went, in one line.
    pub fn summary(&self) -> Option<String> {
        let result = &self.fresh()?.result;
        Some(match self.mark() {
            Mark::Passed | Mark::Unknown => result.message.clone(),
            Mark::Unchecked if result.is_unanswered => "No answer to check this by.".to_owned(),
            _ => format!("{}, {}", result.verdict.in_words(), result.message),
        })
    }

    /// The input and the answer: whole if the case has run, and else their starts.
    pub fn given(&self, cleaning: Cleaning) -> (&Document, Option<&Document>) {
        match self.run.as_ref().and_then(|run| run.texts.as_ref()) {
            Some(texts) => (&texts.input, texts.answer.as_ref()),
            None => self.stored(cleaning),
        }
    }

    /// The starts of the input and the answer, as its files have them now.
    pub(super) fn stored(&self, cleaning: Cleaning) -> (&Document, Option<&Document>) {
        let preview = |data| Document::preview(data, cleaning);
        let Case { input, answer, .. } = &self.case;
        let (input, answer) =
            (self.preview).get_or_init(|| (preview(input), answer.as_ref().map(preview)));
        (input, answer.as_ref())
    }
}

impl Results {
    pub fn unreadable(why: String) -> Self {
        Self {
            error: Some(why),
            ..Self::default()
        }
    }

    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.selected)
    }

    /// Why no case was run, such as a compile error.
    pub fn unrun(&self) -> Option<&SolutionResult> {
        self.result.as_deref().filter(|it| it.cases.is_empty())
    }

    /// The selected case's failing sub-test, if that is to be shown in its place.
    pub fn shown_sub_test(&self) -> Option<&Texts> {
        let texts = self.row()?.run.as_ref()?.sub_test_texts.as_ref();
        texts.filter(|_| !self.wants_whole_case)
    }

    pub(super) fn toggle_whole_case(&mut self) -> Result<()> {
        ensure!(
            self.row().is_some_and(Row::has_sub_test_texts),
            "this is the whole case: no sub-test of it fails alone"
        );
        self.wants_whole_case ^= true;
        Ok(())
    }

    /// The solution is a site's stub, with no code of the user's yet.
    pub(super) fn is_stub(&self) -> bool {
        let has_signature = |it: &Arc<Loaded>| it.plan.problem.signature().is_some();
        self.is_untouched && self.loaded.as_ref().is_some_and(has_signature)
    }

    pub(super) fn position(&self, case: &str) -> Option<usize> {
        self.rows.iter().position(|row| row.case.name == case)
    }

    pub(super) fn named(&self, case: &str) -> Result<&Row> {
        let row = self.position(case).map(|it| &self.rows[it]);
        row.with_context(|| format!("there is no case {}", text::visible(case)))
    }

    pub fn select(&mut self, index: usize) {
        self.selected = index.min(self.rows.len().saturating_sub(1));
        self.is_pinned = true;
    }

    /// Starts on a new plan. `wanted` names the case to stay on, whatever fails.
    pub fn reload(&mut self, loaded: Arc<Loaded>, wanted: Option<&str>) {
        let before = self.row().map(|row| row.case.name.clone());
        let runs = self.rows.drain(..).map(|row| (row.case.name, row.run));
        let mut runs = HashMap::<_, _>::from_iter(runs);
        let row = |case: &Case| Row::new(case.clone(), runs.remove(&case.name).flatten());
        self.rows = loaded.plan.cases.iter().map(row).collect();
        let [wanted, before] = [wanted, before.as_deref()].map(|name| self.position(name?));
        self.select(wanted.or(before).unwrap_or(self.selected));
        self.is_pinned = wanted.is_some();
        self.is_untouched = loaded.is_untouched();
        (self.loaded, self.error) = (Some(loaded), None);
    }

    /// What was judged no longer counts.
    pub fn outdate(&mut self) {
        self.result = None;
        let runs = self.rows.iter_mut().flat_map(|row| &mut row.run);
        runs.for_each(|run| run.is_stale = true);
    }

    /// Forgets the runs that nothing will replace.
    pub fn drop_stale(&mut self) {
        for row in &mut self.rows {
            row.run.take_if(|run| run.is_stale);
        }
    }

    /// Begins to judge every case. If the selected one did not pass, it goes first.
    pub fn begin_all(&mut self) -> Vec<Case> {
        let has_failed = |run: &Run| run.result.verdict != Verdict::Ac;
        let mut order = Vec::from_iter(0..self.rows.len());
        if (self.row()).is_some_and(|row| row.run.as_ref().is_none_or(has_failed)) {
            order[..=self.selected].rotate_right(1);
        }
        self.outdate();
        self.begin(&order)
    }

    pub fn begin_selected(&mut self) -> Vec<Case> {
        self.is_pinned = true;
        self.begin(&[self.selected])
    }

    fn begin(&mut self, order: &[usize]) -> Vec<Case> {
        self.is_untouched = false;
        self.rows.iter_mut().for_each(|row| row.turn = None);
        let add = |(turn, &index): (usize, &usize)| {
            let row = &mut self.rows[index];
            row.turn = Some(turn);
            row.run.iter_mut().for_each(|run| run.is_stale = true);
            row.case.clone()
        };
        order.iter().enumerate().map(add).collect()
    }

    pub fn record(&mut self, result: CaseResult, texts: Option<Texts>) {
        let Some(row) = self.position(&result.name).map(|it| &mut self.rows[it]) else {
            return;
        };
        // A case that is run again by itself may disagree with the verdict on them all.
        let differs = |run: &Run| run.result.verdict != result.verdict;
        self.result
            .take_if(|_| row.run.as_ref().is_none_or(differs));
        row.run = Some(Run {
            result,
            texts,
            sub_test_texts: None,
            explanation: None,
            prints: None,
            is_stale: false,
        });
        if let Some(index) = self.first_failure().filter(|_| !self.is_pinned) {
            self.selected = index;
        }
    }

    pub fn conclude(&mut self, result: Box<SolutionResult>) {
        if self.rows.iter().all(|row| row.turn.is_some()) {
            self.result = Some(result);
        }
        self.drop_stale();
        self.remember();
    }

    fn remember(&self) {
        match (self.mark(), &self.loaded) {
            (Mark::Passed, Some(loaded)) => loaded.remember(Verdict::Ac),
            (Mark::Failed(verdict), Some(loaded)) => loaded.remember(verdict),
            (Mark::Unchecked, Some(loaded)) => loaded.remember(Verdict::Unsure),
            _ => {}
        }
    }

    /// Whether it passes some cases, and the others have no answer.
    pub(super) fn only_lacks_answers(&self) -> bool {
        let is_passed = |row: &Row| row.mark() == Mark::Passed;
        let is_unanswered = |row: &Row| row.fresh().is_some_and(|it| it.result.is_unanswered);
        self.rows.iter().any(is_passed)
            && self
                .rows
                .iter()
                .all(|it| is_passed(it) || is_unanswered(it))
    }

    /// The earliest failure in the order of judging or, with none, case with no answer.
    fn first_failure(&self) -> Option<usize> {
        let rank = |(index, row): (usize, &Row)| match row.mark() {
            Mark::Failed(_) => Some((false, row.turn.unwrap_or(usize::MAX), index)),
            Mark::Unchecked => Some((true, row.turn.unwrap_or(usize::MAX), index)),
            Mark::Passed | Mark::Unknown => None,
        };
        Some(self.rows.iter().enumerate().filter_map(rank).min()?.2)
    }

    fn run_of(&mut self, case: &str) -> Option<&mut Run> {
        let index = self.position(case)?;
        self.rows[index].run.as_mut()
    }

    /// The failure as it is told has more than the case had: the sub-test that fails.
    pub fn add_evidence(&mut self, case: FailedCase) {
        if let Some(run) = self.run_of(&case.name) {
            run.result.evidence = case.evidence;
        }
    }

    /// What is known already stays, unless `cause` has its own.
    pub fn explain(&mut self, case: &str, cause: Cause) {
        if let Some(run) = self.run_of(case) {
            run.explanation = cause.explanation.or(run.explanation.take());
            if !cause.debug_output.is_empty() {
                run.prints = Some(Document::of_lines(&cause.debug_output));
            }
        }
    }

    /// The debug build crashes on a case, so its output proves nothing.
    pub fn add_crash(&mut self, case: &str, explanation: Explanation) {
        if let Some(run) = self.run_of(case) {
            run.explanation = Some(explanation);
            if std::mem::take(&mut run.result.is_unanswered) {
                run.result.verdict = Verdict::Re;
                "in the debug build".clone_into(&mut run.result.message);
            }
        }
        self.remember();
    }

    pub fn add_sub_test(&mut self, case: &str, texts: Texts) {
        if let Some(run) = self.run_of(case) {
            run.sub_test_texts = Some(texts);
        }
    }

    pub fn add_prints(&mut self, case: &str, prints: Document) {
        if let Some(run) = self.run_of(case) {
            run.prints = Some(prints);
        }
    }

    /// What is to be said of the whole run, each after its label.
    pub fn notes(&self) -> Vec<(&'static str, String)> {
        let mut notes = Vec::new();
        if let Some(result) = &self.result {
            let groups = result.score.iter().flat_map(|it| &it.groups);
            let groups = Vec::from_iter(groups.map(|it| format!("{} {it}", it.name)));
            notes.extend((!groups.is_empty()).then(|| ("groups: ", groups.join(" · "))));
            notes.extend((result.warnings.iter()).map(|it| ("warning: ", it.text.clone())));
        }
        if let Some(loaded) = self.loaded.as_ref().filter(|it| !it.plan.is_practice) {
            let left_out = loaded.plan.left_out.iter();
            notes.extend(left_out.map(|it| ("left out: ", it.to_string())));
            notes.extend(loaded.notices.iter().map(|it| ("note: ", it.clone())));
        }
        notes
    }

    pub fn count(&self, is_counted: impl Fn(Mark) -> bool) -> usize {
        self.rows.iter().filter(|it| is_counted(it.mark())).count()
    }

    fn lacks_cases(&self) -> bool {
        let mut left_out = self.loaded.iter().flat_map(|it| &it.plan.left_out);
        left_out.any(|it| !it.allowed && !it.is_unsupported())
    }

    /// The file and the line of the selected case's cause, or of the compiler's first error in `file`.
    pub(super) fn fault_place(&self, file: &UserPath) -> Option<(UserPath, Option<usize>)> {
        if let Some(result) = self.result.as_ref().filter(|it| it.verdict == Verdict::Ce) {
            let line = Location::first_error_line(&result.message, &file.name())?;
            return Some((file.clone(), Some(line)));
        }
        place_of(self.row()?.fresh()?.explanation.as_ref()?, file)
    }

    /// A failure counts at once, and a pass only when the judge has said so.
    pub fn mark(&self) -> Mark {
        match (self.first_failure(), &self.result) {
            (Some(index), _) => self.rows[index].mark(),
            (None, Some(result)) if result.verdict == Verdict::Ac && self.lacks_cases() => {
                Mark::Unchecked
            }
            (None, Some(result)) => Mark::of(result.verdict),
            (None, None) => Mark::Unknown,
        }
    }
}

/// The file and the line of a cause in the solution `file`, or in its libraries.
pub fn place_of(explanation: &Explanation, file: &UserPath) -> Option<(UserPath, Option<usize>)> {
    let culprit = file.base().join(explanation.file.as_ref()?);
    culprit.is_file().then_some((culprit, explanation.line))
}
