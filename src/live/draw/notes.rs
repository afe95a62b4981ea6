//! The screen's sentences: why a case failed, what the compiler said, and what to do next.

use ratatui_core::style::Style;
use ratatui_core::text::{Line, Span};

use super::tools::{BAD, FAINT, GOOD, NOTABLE, PLAIN, STRONG, wrapped};
use crate::compare::{DiffLine, Side};
use crate::live::keys::with_keys;
use crate::path::UserPath;
use crate::report::failure::account;
use crate::report::scaling::scaling;
use crate::results::{Explanation, SolutionResult};
use crate::text::{clipped, visible_lines};
use crate::verdict::Verdict;
use crate::workbench::{Advice, Mark, Row, Run, State, Stress};

/// Lines that have been wrapped to a width.
pub struct Notes {
    pub lines: Vec<Line<'static>>,
    /// There is nothing about a case that is worth the room.
    pub fills_body: bool,
    width: usize,
}

impl Notes {
    pub fn of(state: &State, width: u16) -> Self {
        let mut notes = Self {
            lines: Vec::new(),
            fills_body: true,
            width: width.into(),
        };
        let results = &state.results;
        // Once its input is a case, the case shows the rest.
        let stress = state.found().filter(|it| it.saved.is_none());
        stress.inspect(|it| notes.stress(it, state.file.as_ref()));
        match (&results.error, results.row(), results.unrun()) {
            _ if state.file.is_none() => notes.welcome(state.port),
            (Some(error), ..) => notes.add("error: ", BAD.bold(), error),
            (.., Some(result)) => notes.unrun(result),
            (_, None, _) => notes.advise("", PLAIN, state.next_step()),
            (_, Some(row), None) => {
                notes.fills_body = false;
                row.fresh().inspect(|run| notes.run(row, run, state));
                notes.advise("", FAINT, state.next_step());
            }
        }
        let notices = state.stress.iter().flat_map(|it| &it.notices);
        notices.for_each(|it| notes.add("note: ", NOTABLE, it));
        notes.description(state);
        for (label, text) in results.notes() {
            notes.add(label, NOTABLE, &text);
        }
        notes
    }

    /// In the words of the command line.
    fn stress(&mut self, stress: &Stress, file: Option<&UserPath>) {
        self.cause(stress.cause.explanation.as_ref(), file);
        for rule in &stress.conclusion.rules {
            self.add("not checked: ", NOTABLE, rule);
        }
        self.advise("to be sure: ", NOTABLE, stress.advice());
        let mut failure = stress.failure.clone();
        let case = failure.as_mut().and_then(|it| it.case.as_mut());
        if let Some(evidence) = case.and_then(|it| it.evidence.as_mut()) {
            evidence.drop_advice();
        }
        let failure = failure.iter().map(|it| account(it, false));
        let text = String::from_iter(failure.chain(stress.scaling.iter().map(scaling)));
        self.say(PLAIN, &anstream::adapter::strip_str(&text).to_string());
        self.advise("hint: ", NOTABLE, stress.advice_on_failure());
        let smaller = stress.smaller_input.as_deref().unwrap_or_default();
        self.add("also fails, if allowed: ", FAINT, &clipped(smaller, 200));
    }

    /// It gives way to a failure.
    fn description(&mut self, state: &State) {
        let lines = state.description().unwrap_or_default().lines();
        let lines = Vec::from_iter(lines.map(str::trim).filter(|it| !it.starts_with('#')));
        if matches!(state.results.mark(), Mark::Passed | Mark::Unknown) {
            let text = lines.join("; ").replace(":; ", ": ");
            self.add("input (D edits): ", FAINT, &clipped(&text, 300));
        }
    }

    fn advise(&mut self, label: &'static str, style: Style, advice: Option<Advice>) {
        self.add(
            label,
            style,
            &advice.as_ref().map(with_keys).unwrap_or_default(),
        );
    }

    fn say(&mut self, style: Style, text: &str) {
        self.add("", style, text);
    }

    /// The label is styled, and the text too if there is no label.
    fn add(&mut self, label: &'static str, style: Style, text: &str) {
        let (text, indent) = (visible_lines(text), label.chars().count());
        let (width, mut margin) = (self.width.saturating_sub(indent), label.to_owned());
        for row in text.lines().flat_map(|line| wrapped(line, width)) {
            let margin = Span::styled(std::mem::replace(&mut margin, " ".repeat(indent)), style);
            let text = Span::styled(row, if label.is_empty() { style } else { PLAIN });
            self.lines.push(vec![margin, text].into());
        }
    }

    fn welcome(&mut self, port: Option<u16>) {
        const SAVE: &str = "a source file in this folder. It is judged at every save.";
        let Some(port) = port else {
            return self.say(STRONG, &format!("\nSave {SAVE}"));
        };
        let click = "\nClick Competitive Companion's green plus on a problem or a contest.";
        self.say(STRONG, click);
        self.say(PLAIN, &format!("Or save {SAVE}"));
        self.say(FAINT, &format!("\nListening on 127.0.0.1:{port}"));
    }

    /// For code and the carets under it, which wrapping would part.
    fn add_unwrapped(&mut self, style: Style, line: &str) {
        self.lines.push(Line::styled(visible_lines(line), style));
    }

    fn unrun(&mut self, result: &SolutionResult) {
        const MOST_LINES: usize = 2000;
        if result.verdict != Verdict::Ce {
            return self.say(BAD, &result.message);
        }
        let path = result.source.as_ref().map(UserPath::to_string);
        let message = (result.message).replace(path.as_ref().unwrap_or(&result.path), &result.name);
        for line in message.lines().take(MOST_LINES) {
            match line.starts_with(' ') || line.contains(" | ") {
                true => self.add_unwrapped(PLAIN, line),
                false if line.to_lowercase().contains("error") => self.say(BAD, line),
                false => self.say(PLAIN, line),
            }
        }
    }

    fn run(&mut self, row: &Row, run: &Run, state: &State) {
        let (evidence, summary) = (&run.result.evidence, &row.summary().unwrap_or_default());
        match row.mark() {
            Mark::Unchecked if run.result.is_unanswered && state.offers_output(row) => {
                let offer = "No answer to check this by: y takes the output as the answer.";
                self.say(NOTABLE, offer);
            }
            Mark::Unchecked => self.say(NOTABLE, summary),
            Mark::Failed(_) => self.say(BAD, summary),
            Mark::Passed | Mark::Unknown => self.say(FAINT, summary),
        }
        self.cause(run.explanation.as_ref(), state.file.as_ref());
        (row.sub_test()).inspect(|it| self.say(NOTABLE, &it.headline()));
        if let Some(evidence) = evidence {
            self.advise("hint: ", NOTABLE, state.advice_on_case(row));
            // Items in any order have no place in the panes to be marked at.
            if evidence.diff.iter().any(|line| line.side == Side::Note) {
                self.diff(&evidence.diff);
            }
        }
    }

    /// The place comes first, as a small panel may have no room for more.
    fn cause(&mut self, explanation: Option<&Explanation>, own: Option<&UserPath>) {
        let Some(explanation) = explanation else {
            return;
        };
        let place = match (&explanation.file, explanation.line) {
            (Some(file), Some(line)) if own.is_some_and(|own| own.base().join(file) == *own) => {
                format!("line {line}: ")
            }
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            _ => String::new(),
        };
        let (label, style) = match explanation.is_warning {
            true => ("hint: ", NOTABLE),
            false => ("cause: ", BAD.bold()),
        };
        self.add(label, style, &(place + &explanation.cause));
        if let Some(code) = &explanation.code {
            self.add_unwrapped(FAINT, &format!("       {code}"));
        }
    }

    fn diff(&mut self, diff: &[DiffLine]) {
        for line in diff {
            let text = format!("{}{}{}", line.before, line.marked, line.after);
            match line.side {
                Side::Note => self.say(FAINT, &text),
                Side::Both => self.add("  ", PLAIN, &text),
                Side::Expected => self.add("- ", GOOD, &text),
                Side::Actual => self.add("+ ", BAD, &text),
            }
        }
    }
}
