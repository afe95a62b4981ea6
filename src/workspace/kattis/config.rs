//! `problem.yaml`, and the other places where a time limit is kept.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::yaml::Value;
use crate::build::Constants;
use crate::units::{Bytes, Time};
use crate::verdict::Glob;
use crate::workspace::{Solution, Tree};

/// Of every version. A misspelt one would silently change how output is checked.
const KEYS: &str = "allow_file_writing author constants credits embargo_until grading keywords \
    languages license limits name problem_format_version rights_owner scoring source source_url \
    type uuid validation validator_flags version";
const LIMITS: &str = "code compilation_memory compilation_time memory output time_limit \
    time_multiplier time_multipliers time_resolution time_safety_margin validation_memory \
    validation_output validation_passes validation_time";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Legacy,
    /// 2025-09, and its drafts under the names 2023-07 and `draft`.
    Current,
}

pub struct Config {
    pub version: Version,
    pub title: Option<String>,
    pub is_interactive: bool,
    /// The most passes, if it is multi-pass.
    pub passes: Option<usize>,
    pub is_scoring: bool,
    pub asks_for_validator: bool,
    pub validator_scores: bool,
    /// The legacy format's settings for the scoring as a whole.
    pub grading: Value,
    /// They come before the flags of each group.
    pub validator_flags: Vec<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Bytes,
    pub output_limit: Bytes,
    pub validation_time: Time,
    pub validation_memory: Bytes,
    multiplier: f64,
    resolution: Time,
    pub constants: Option<Constants>,
}

/// How a time limit that a package does not state follows from the jury's solutions.
#[derive(Clone, Debug)]
pub struct TimeLimitRule {
    pub timed: Vec<Timed>,
    pub multiplier: f64,
    resolution: Time,
}

/// A solution that must be well within that limit.
#[derive(Clone, Debug)]
pub struct Timed {
    pub solution: Solution,
    /// The cases on which it must, if not all.
    pub groups: Option<Vec<Glob>>,
}

/// What one of those solutions used on a case that it passed.
#[derive(Clone, Copy, Debug)]
pub struct TimedRun {
    pub cpu: Time,
    pub wall: Time,
    pub memory: Bytes,
}

impl TimeLimitRule {
    /// The limit, given the slowest run of those solutions.
    pub fn limit(&self, slowest: Time) -> Time {
        let step = self.resolution.0.as_micros() as u64;
        let needed = slowest.times(self.multiplier).0.as_micros() as u64;
        Time(Duration::from_micros(needed.div_ceil(step).max(1) * step))
    }
}

impl Config {
    pub fn read(tree: &Tree, notices: &mut Vec<String>) -> Result<Self> {
        let yaml = Value::read(tree, "problem.yaml", notices)?;
        let version = match yaml.get("problem_format_version").word()?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("draft" | "2023-07-draft" | "2023-07" | "2025-09-draft" | "2025-09") => {
                Version::Current
            }
            Some(other) => bail!(
                "problem.yaml: the format version `{other}` is not supported, \
                 only legacy, 2023-07 and 2025-09"
            ),
        };
        yaml.note_unknown_keys(KEYS, notices)?;
        let traits = [yaml.get("type").words()?, yaml.get("validation").words()?].concat();
        for word in &traits {
            match word.as_str() {
                "pass-fail" | "scoring" | "interactive" | "multi-pass" => {}
                "default" | "custom" | "score" => {}
                "submit-answer" => {
                    bail!(
                        "problem.yaml: `submit-answer` problems, or output-only tasks, are not supported"
                    )
                }
                other => bail!("problem.yaml: `{other}` problems are not supported"),
            }
        }
        let is = |word: &str| traits.iter().any(|own| own == word);
        let limits = yaml.get("limits");
        limits.note_unknown_keys(LIMITS, notices)?;
        let multipliers = limits.get("time_multipliers");
        match version {
            Version::Current => {
                multipliers.note_unknown_keys("ac_to_time_limit time_limit_to_tle", notices)?;
            }
            Version::Legacy if multipliers.is_set() => notices.push(format!(
                "{} is ignored: a legacy package has `time_multiplier`",
                multipliers.place()
            )),
            Version::Legacy => {}
        }
        let grading = Some(yaml.get("scoring")).filter(Value::is_set);
        let multiplier = match version {
            Version::Legacy => limits.get("time_multiplier").factor()?.unwrap_or(5.0),
            Version::Current => multipliers.get("ac_to_time_limit").factor()?.unwrap_or(2.0),
        };
        let time = |key, seconds| -> Result<Time> {
            let time = limits.get(key).quantity()?;
            Ok(time.unwrap_or(Time::seconds(seconds)))
        };
        let size = |key, mib| -> Result<Bytes> {
            Ok(limits.get(key).quantity()?.unwrap_or(Bytes::mib(mib)))
        };
        let passes = limits.get("validation_passes").number()?.unwrap_or(2.0);
        Ok(Self {
            version,
            title: title(&yaml.get("name")),
            is_interactive: is("interactive"),
            passes: is("multi-pass").then_some(passes as usize),
            is_scoring: is("scoring"),
            asks_for_validator: is("custom") || is("interactive") || is("multi-pass"),
            validator_scores: is("score"),
            grading: grading.unwrap_or_else(|| yaml.get("grading")),
            validator_flags: yaml.get("validator_flags").words()?,
            time_limit: match limits.get("time_limit").quantity()? {
                Some(limit) => Some(limit),
                None => time_limit_elsewhere(tree)?,
            },
            memory_limit: size("memory", 2048)?,
            output_limit: size("output", 8)?,
            validation_time: time("validation_time", 60)?,
            validation_memory: size("validation_memory", 2048)?,
            multiplier,
            resolution: time("time_resolution", 1)?,
            constants: constants(tree, &yaml.get("constants"))?,
        })
    }

    /// `None` if the time limit is stated.
    pub fn timing(&self, timed: Vec<Timed>) -> Option<TimeLimitRule> {
        self.time_limit.is_none().then_some(TimeLimitRule {
            timed,
            multiplier: self.multiplier,
            resolution: self.resolution,
        })
    }

    /// A group's or a case's settings, with the constants filled in.
    pub fn settings(&self, tree: &Tree, file: &Path, notices: &mut Vec<String>) -> Result<Value> {
        let mut text = tree.text(file)?.unwrap_or_default();
        if let Some(constants) = &self.constants {
            text = String::from_utf8(constants.fill(text.as_bytes()))?;
        }
        Value::parse(&text, tree.name_of(file), notices)
    }
}

/// Each is one value, or a map of `value` and other ways to write it.
fn constants(tree: &Tree, written: &Value) -> Result<Option<Constants>> {
    let mut values = BTreeMap::new();
    for (name, constant) in written.entries()? {
        let variants = match constant.is_map() {
            true => constant.entries()?,
            false => vec![("value".to_owned(), constant)],
        };
        for (variant, value) in variants {
            let text = value.text();
            let text = text.with_context(|| format!("{}: expected one value", value.place()))?;
            values.extend((variant == "value").then(|| (name.clone(), text.clone())));
            values.insert(format!("{name}.{variant}"), text);
        }
    }
    Ok((!values.is_empty()).then(|| Constants {
        package: tree.root().clone(),
        values,
    }))
}

/// A string, or a map from languages to strings.
fn title(name: &Value) -> Option<String> {
    let any = || name.entries().ok()?.first()?.1.text();
    name.text().or_else(|| name.get("en").text()).or_else(any)
}

fn time_limit_elsewhere(tree: &Tree) -> Result<Option<Time>> {
    const INI: &str = "domjudge-problem.ini";
    let in_ini = |line: &str| {
        let (key, value) = line.split_once('=')?;
        let value = value.split([';', '#']).next()?.trim();
        key.trim()
            .eq_ignore_ascii_case("timelimit")
            .then(|| (INI, value.trim_matches(['"', '\'']).to_owned()))
    };
    let written = match tree.text(".timelimit")? {
        Some(text) => Some((".timelimit", text)),
        None => tree
            .text(INI)?
            .and_then(|ini| ini.split(['\r', '\n']).find_map(in_ini)),
    };
    let parse = |(file, text): (&'static str, String)| {
        let time = text.trim().parse().map_err(|why: String| anyhow!(why));
        time.context(file)
    };
    written.map(parse).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_measured_limit_is_rounded_up_to_a_whole_step() {
        let millis = |count| Time(Duration::from_millis(count));
        for (slowest, multiplier, resolution, limit) in [
            (0, 5.0, 1000, 1000),
            (200, 5.0, 1000, 1000),
            (201, 5.0, 1000, 2000),
            (310, 2.0, 250, 750),
        ] {
            let timing = TimeLimitRule {
                timed: Vec::new(),
                multiplier,
                resolution: millis(resolution),
            };
            assert_eq!(timing.limit(millis(slowest)), millis(limit));
        }
    }
}
