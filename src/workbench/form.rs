//! A question for the user, and how its typed answer is read.

use std::sync::Arc;

use anyhow::{Context as _, Error, Result, bail, ensure};
use regex_lite::Regex;
use serde::Serialize;

use super::loaded::Loaded;
use crate::compare::Comparison;
use crate::driver::Example;
use crate::ops::describe;
use crate::ops::edit::{Setting, StoredCase};
use crate::units::{self, Bytes, Limits, Time};
use crate::workspace::{Case, Checker, Problem};

#[derive(Serialize)]
pub struct Form {
    pub topic: Topic,
    pub label: String,
    /// What the fields start with. Only a case has a second one, for its answer.
    pub texts: [String; 2],
    /// The problem that it was opened for, which a save elsewhere does not change.
    #[serde(skip)]
    pub(super) loaded: Arc<Loaded>,
    /// The case that is being edited.
    #[serde(skip)]
    pub(super) stored: Option<StoredCase>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Case,
    Tolerance,
    Limits,
    /// The input description, to be read and edited.
    Description,
    /// The input description that stress needs.
    Input,
    /// What the site said of a submission.
    SiteVerdict,
    /// Whether to submit, which takes no text. If it has failed, that is forced.
    Submit {
        has_failed: bool,
        /// The user is shown a sure finding of the check.
        has_finding: bool,
    },
}

impl Topic {
    /// Its text has many lines.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Case | Self::Description)
    }
}

impl Form {
    pub(super) fn new(loaded: Arc<Loaded>, topic: Topic) -> Result<Self> {
        let (problem, mut text) = (&loaded.plan.problem, String::new());
        let name = &loaded.plan.solutions[0].name;
        let label = match topic {
            Topic::Case => "a new case".to_owned(),
            Topic::Tolerance => {
                let tolerance = comparison(problem)?.tolerance;
                text = format!("{:e}", tolerance.map_or(1e-6, |it| it.absolute));
                "Tolerance (blank for none):".to_owned()
            }
            Topic::Limits => {
                let Limits { time, memory, .. } = problem.limits;
                text = format!("{}s {}", time.as_millis() / 1e3, memory.exactly());
                "Time and memory limits:".to_owned()
            }
            Topic::Description => {
                let known = loaded.quietly(|cx| describe::stated_or_drafted(cx, problem));
                text = known.map(|it| it.text.clone()).unwrap_or_default();
                "input description".to_owned()
            }
            Topic::Input => "Describe the input:".to_owned(),
            Topic::SiteVerdict => {
                loaded.ensure_on_site()?;
                format!("The site's verdict and test for {name}, such as WA 3:")
            }
            Topic::Submit { .. } if loaded.plan.cases.is_empty() && !loaded.plan.is_practice => {
                format!("Submit {name}, although no case has tested it?")
            }
            Topic::Submit {
                has_failed,
                has_finding,
            } => match (has_failed, has_finding) {
                (true, _) => format!("Submit {name}, although it does not pass here?"),
                (_, true) => format!("Submit {name}, although it fails on another input?"),
                _ => format!("Submit {name}?"),
            },
        };
        let texts = [text, String::new()];
        Ok(Self {
            topic,
            label,
            texts,
            loaded,
            stored: None,
        })
    }

    /// With `None`, for a new one.
    pub(super) fn of_case(loaded: Arc<Loaded>, case: Option<&Case>) -> Result<Self> {
        let problem = loaded.problem_for(case)?;
        let stored = case.map(|case| StoredCase::of(problem, case)).transpose()?;
        let mut form = Self::new(loaded, Topic::Case)?;
        if let Some(stored) = stored {
            (form.label, form.texts) = (stored.name.clone(), stored.texts()?);
            form.stored = Some(stored);
        }
        Ok(form)
    }

    /// The name of the case that it edits.
    pub fn case(&self) -> Option<&str> {
        Some(&self.stored.as_ref()?.name)
    }

    /// The input and the answer, if a paste has one of each under the headings of a statement.
    pub fn split_example(&self, text: &str) -> Option<[String; 2]> {
        if self.loaded.plan.problem.signature().is_none() {
            return split_example(text);
        }
        let [example] = <[Example; 1]>::try_from(Example::all_in(text)).ok()?;
        Some([example.input, example.output?])
    }
}

/// The parts of a paste that are under `Input` and `Output`, each with that word in lower case. The
/// words on the sites' Copy buttons, which a selection takes along, are left out.
fn parts(text: &str) -> Vec<(String, String)> {
    let heading = r"(?i)^\W*(?:sample |example )?(input|output|note|explanation)(?: ?#?\d+)?\** *(?::\** *|(?:copy)?\s*$)";
    let heading = Regex::new(heading).expect("the pattern is valid");
    let mut parts = Vec::<(String, String)>::new();
    for mut line in text.lines().filter(|line| !line.starts_with("```")) {
        if let Some(found) = heading.captures(line) {
            parts.push((found[1].to_lowercase(), String::new()));
            line = &line[found[0].len()..];
        }
        if let Some((_, part)) = parts.last_mut()
            && !(part.is_empty() && matches!(line.trim(), "" | "Copy"))
        {
            *part += &format!("{line}\n");
        }
    }
    parts.retain(|(name, _)| name.ends_with("put"));
    parts
}

fn split_example(text: &str) -> Option<[String; 2]> {
    let [(first, input), (second, answer)] = <[_; 2]>::try_from(parts(text)).ok()?;
    (first == "input" && second == "output")
        .then(|| [input, answer].map(|it| it.trim_end().to_owned()))
}

/// An input or an answer that was selected with its heading and its Copy button loses both.
pub fn without_heading(text: &str) -> String {
    let has_button = || {
        text.trim()
            .lines()
            .take(2)
            .any(|it| it.trim_end().ends_with("Copy"))
    };
    match &parts(text)[..] {
        [(_, part)] if has_button() => part.trim_end().to_owned(),
        _ => text.to_owned(),
    }
}

/// A form has room for one.
pub fn ensure_one_example(text: &str) -> Result<()> {
    let count = parts(text).iter().filter(|it| it.0 == "output").count();
    ensure!(
        count < 2,
        "that is {count} examples: paste one at a time, or the problem's whole page"
    );
    Ok(())
}

pub fn comparison(problem: &Problem) -> Result<Comparison> {
    match problem.check.checker {
        Checker::Compare(rules) => Ok(rules),
        Checker::Programs(_) => bail!("this problem has a checker, which decides what is right"),
    }
}

pub fn tolerance(text: &str) -> Result<Setting> {
    if text.is_empty() {
        return Ok(Setting::Tolerance(None));
    }
    let error = text.parse().ok();
    let error = units::tolerance(error.context("a tolerance is a number such as 1e-6")?);
    Ok(Setting::Tolerance(Some(error.map_err(Error::msg)?)))
}

/// `2s 256MiB`, or either alone.
pub fn limits(text: &str, old: Limits) -> Result<Setting> {
    let quantity = Regex::new(r"[\d.]+\s*[a-zA-Z]*|[^\s,]+").expect("the pattern is valid");
    let (mut time, mut memory) = (None, None);
    for word in quantity.find_iter(text).map(|found| found.as_str()) {
        match (units::limit::<Time>(word), units::limit::<Bytes>(word)) {
            (Ok(limit), _) if time.is_none() && !word.ends_with(['m', 'M']) => time = Some(limit),
            // A bare number that comes first was meant for a time.
            (Err(why), _) if time.is_none() && word.trim().parse::<f64>().is_ok() => {
                bail!(why);
            }
            (_, Ok(limit)) if memory.is_none() => memory = Some(limit),
            _ => bail!("{word:?} is no limit: write them like 2s 256MiB"),
        }
    }
    let (time, memory) = (time.unwrap_or(old.time), memory.unwrap_or(old.memory));
    Ok(Setting::Limits(time, memory))
}

#[cfg(test)]
mod tests {
    use super::{split_example, without_heading};

    #[test]
    fn a_pasted_example_loses_its_headings_and_buttons_and_nothing_else() {
        let pastes = [
            "Input\nCopy\n 5\nit's\nOutput\nCopy\n7\n\n",
            "Example\nInputCopy\n 5\nit's\nOutputCopy\n7\nNote\nBecause.\n",
            "Sample Input 1 Copy\nCopy\n 5\nit's\n\nSample Output 1 Copy\nCopy\n7",
            "**Input:**\n```\n 5\nit's\n```\n**Output:** 7\n",
        ];
        for paste in pastes {
            assert_eq!(split_example(paste).unwrap(), [" 5\nit's", "7"], "{paste}");
        }
        assert_eq!(without_heading("Input\nCopy\n5\n1 2\n"), "5\n1 2");
        assert_eq!(without_heading("input\n5\n"), "input\n5\n");
        let data = split_example("Input\n2\nCopy\nOutput\n1\n");
        assert_eq!(data.unwrap(), ["2\nCopy", "1"]);
        for paste in ["Input\n1\nOutput\n2\nInput\n3\nOutput\n4\n", "3\nCopy\n"] {
            assert_eq!(split_example(paste), None);
        }
    }
}
