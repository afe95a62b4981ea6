//! What takes the keys for a while: the form for a case, a question, and the help.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use ratatui::style::Style;
use ratatui_textarea::TextArea;

use crate::driver::Example;
use crate::ops::edit::{Setting, StoredCase};
use crate::ops::follow::Loaded;
use crate::units::{Bytes, Limits, Time};
use crate::workspace::Checker;

pub enum Dialog {
    /// Scrolled by so many rows.
    Help(u16),
    Case(Box<CaseForm>),
    Prompt(Box<Prompt>),
}

pub struct CaseForm {
    /// The problem that it was opened for, which a save elsewhere does not change.
    pub loaded: Arc<Loaded>,
    /// `None` for a new case.
    pub stored: Option<StoredCase>,
    /// The input and the answer.
    pub fields: [TextArea<'static>; 2],
    pub active: usize,
}

pub struct Prompt {
    pub loaded: Arc<Loaded>,
    pub question: Question,
    pub field: TextArea<'static>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Tolerance,
    Limits,
    /// The input description that stress needs.
    Input,
    /// Whether to submit, which takes no text. If it has failed, that is forced.
    Submit {
        has_failed: bool,
    },
}

fn field(text: &str) -> TextArea<'static> {
    let mut field = TextArea::from(text.lines());
    field.set_cursor_line_style(Style::new());
    field.set_hard_tab_indent(true);
    field
}

impl Dialog {
    /// Where typing goes.
    pub fn field(&mut self) -> Option<&mut TextArea<'static>> {
        match self {
            Self::Case(form) => Some(&mut form.fields[form.active]),
            Self::Prompt(prompt) if prompt.takes_text() => Some(&mut prompt.field),
            Self::Prompt(_) | Self::Help(_) => None,
        }
    }

    /// An input pasted into an empty form moves on to the answer. Under the headings `Input` and
    /// `Output`, both can come at once.
    pub fn paste(&mut self, text: &str) {
        match self {
            Self::Case(form)
                if form.fields.iter().all(TextArea::is_empty)
                    && let [
                        Example {
                            input,
                            output: Some(output),
                            ..
                        },
                    ] = &Example::all_in(text)[..] =>
            {
                for (field, text) in form.fields.iter_mut().zip([input, output]) {
                    field.insert_str(text.trim());
                }
                form.active = 1;
            }
            Self::Case(form) => {
                let was_empty = form.fields[form.active].is_empty();
                form.fields[form.active].insert_str(text);
                if was_empty {
                    form.active = 1;
                }
            }
            _ => {
                _ = self
                    .field()
                    .map(|it| it.insert_str(text.trim().replace('\n', "; ")))
            }
        }
    }
}

impl CaseForm {
    pub fn open(loaded: &Arc<Loaded>, stored: Option<StoredCase>) -> Result<Dialog> {
        let texts = stored.as_ref().map(StoredCase::texts).transpose()?;
        let mut fields = texts.unwrap_or_default().map(|text| field(&text));
        fields[1].set_placeholder_text("blank: just see the output");
        fields[1].set_placeholder_style(Style::new().dim());
        Ok(Dialog::Case(Box::new(Self {
            loaded: Arc::clone(loaded),
            stored,
            fields,
            active: 0,
        })))
    }

    /// Each ends with one line feed, unless it is empty.
    pub fn texts(&self) -> [String; 2] {
        self.fields.each_ref().map(|field| {
            let text = field.lines().join("\n");
            let is_open = !text.is_empty() && !text.ends_with('\n');
            text + if is_open { "\n" } else { "" }
        })
    }
}

impl Prompt {
    /// The text is selected, so that typing replaces it.
    pub fn open(loaded: &Arc<Loaded>, question: Question) -> Dialog {
        let problem = &loaded.plan.problem;
        let mut field = field(&match (question, &problem.check.checker) {
            (Question::Tolerance, Checker::Compare(rules)) => {
                format!("{:e}", rules.tolerance.map_or(1e-6, |it| it.absolute))
            }
            (Question::Limits, _) => {
                let Limits { time, memory, .. } = problem.limits;
                format!("{}s {}", time.as_millis() / 1e3, memory.exactly())
            }
            _ => String::new(),
        });
        field.set_selection_style(Style::new().underlined());

        field.select_all();
        Dialog::Prompt(Box::new(Self {
            loaded: Arc::clone(loaded),
            question,
            field,
        }))
    }

    pub fn takes_text(&self) -> bool {
        !matches!(self.question, Question::Submit { .. })
    }

    pub fn label(&self) -> String {
        match self.question {
            Question::Tolerance => "Tolerance (blank for none):".to_owned(),
            Question::Limits => "Time and memory limits:".to_owned(),
            Question::Input => "Describe the input:".to_owned(),
            Question::Submit { has_failed } => {
                let doubt = if has_failed {
                    ", although it does not pass here"
                } else {
                    ""
                };
                format!("Submit {}{doubt}?", self.loaded.plan.solutions[0].name)
            }
        }
    }

    pub fn example(&self) -> Option<&'static str> {
        let example =
            "Like this: n in 1..100; a[n] in 1..1e9   (; ends a line). Or write a gen.py.";
        (self.question == Question::Input).then_some(example)
    }

    /// `None` if the question was about no setting.
    pub fn setting(&self) -> Result<Option<Setting>> {
        let text = self.field.lines().concat();
        let text = text.trim();
        Ok(Some(match self.question {
            Question::Tolerance if text.is_empty() => Setting::Tolerance(None),
            Question::Tolerance => {
                let error = text
                    .parse()
                    .ok()
                    .filter(|it: &f64| it.is_finite() && *it >= 0.0);
                ensure!(error.is_some(), "a tolerance is a number such as 1e-6");
                Setting::Tolerance(error)
            }
            Question::Limits => limits(text, self.loaded.plan.problem.limits)?,
            Question::Input => {
                Setting::Input(Vec::from_iter(text.split(';').map(str::trim)).join("\n"))
            }
            Question::Submit { .. } => return Ok(None),
        }))
    }
}

/// `2s 256MiB`, or either alone.
fn limits(text: &str, old: Limits) -> Result<Setting> {
    let quantity =
        regex_lite::Regex::new(r"[\d.]+\s*[a-zA-Z]*|[^\s,]+").expect("the pattern is valid");
    let (mut time, mut memory) = (None, None);
    for word in quantity.find_iter(text).map(|found| found.as_str()) {
        match (word.parse::<Time>(), word.parse::<Bytes>()) {
            (Ok(limit), _) if time.is_none() && !word.ends_with(['m', 'M']) => time = Some(limit),
            // A bare number that comes first was meant for a time.
            (Err(why), _) if time.is_none() && word.trim().parse::<f64>().is_ok() => {
                return Err(anyhow!(why));
            }
            (_, Ok(limit)) if memory.is_none() => memory = Some(limit),
            _ => return Err(anyhow!("{word:?} is no limit: write them like 2s 256MiB")),
        }
    }
    Ok(Setting::Limits(
        time.unwrap_or(old.time),
        memory.unwrap_or(old.memory),
    ))
}
