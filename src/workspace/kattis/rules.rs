//! What is asked of a submission: by its folder, by `submissions.yaml`, or by a comment in it.

use anyhow::{Context, Result, bail};
use glob::{MatchOptions, Pattern};

use super::config::Version;
use super::yaml::Value;
use crate::verdict::Expectation;
use crate::verdict::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::workspace::Tree;

const ANY: &[Verdict] = &[Ac, Wa, Tle, Re, Mle, Ole];
const FAILURE: &[Verdict] = &[Wa, Tle, Re, Mle, Ole];
/// The format has no verdict for the memory or the output limit. A run that either one ends has
/// crashed, as far as it is concerned.
const RTE: &[Verdict] = &[Re, Mle, Ole];

/// The keys of one rule. What is not set asks for nothing.
#[derive(Clone, Default)]
pub struct Rule {
    /// Every case ends with one of these, or with AC.
    permitted: Option<Vec<Verdict>>,
    /// Some case ends with one of these.
    required: Option<Vec<Verdict>>,
    pub language: Option<String>,
    /// Whether it bounds the time limit from below, if that is not left to its verdicts.
    pub is_timed: Option<bool>,
    /// The conditions that we cannot hold it to.
    pub unchecked: Vec<String>,
}

pub struct Rules {
    version: Version,
    /// Each with its key, and the globs that the key's braces expand to.
    written: Vec<(String, Vec<Pattern>, Rule)>,
}

impl Rules {
    pub fn read(tree: &Tree, version: Version) -> Result<Self> {
        let mut written = Vec::new();
        for (key, value) in Value::read(tree, "submissions/submissions.yaml")?.entries()? {
            let key = key.trim_end_matches('/').to_owned();
            let globs = globs(&key).with_context(|| format!("{}: bad glob", value.place()))?;
            written.push((key, globs, Rule::parse(&value)?));
        }
        Ok(Self { version, written })
    }

    /// All that is asked of the submission `name` in `folder`, whose text is `source`.
    pub fn of(&self, folder: &str, name: &str, source: &str) -> Rule {
        let mut rule = Rule::of_comment(source).unwrap_or_else(|| self.of_folder(folder));
        // The folder's bare name replaces its rule, key by key. Any other glob adds to it.
        for (_, _, own) in self.written.iter().filter(|(key, ..)| key == folder) {
            rule = Rule {
                permitted: own.permitted.clone().or(rule.permitted),
                required: own.required.clone().or(rule.required),
                ..own.clone()
            };
        }
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let path = format!("{folder}/{name}");
        let matches = |glob: &Pattern| {
            glob.matches_with(&path, options) || glob.matches_with(folder, options)
        };
        for (key, globs, other) in &self.written {
            if key != folder && globs.iter().any(matches) {
                rule.add(other);
            }
        }
        rule
    }

    fn of_folder(&self, folder: &str) -> Rule {
        let is_legacy = self.version == Version::Legacy;
        let (required, also_permitted): (&[_], &[_]) = match folder {
            "accepted" => (ANY, &[]),
            "wrong_answer" => (&[Wa], &[Wa]),
            "time_limit_exceeded" if is_legacy => (&[Tle], &[Tle, Wa]),
            "time_limit_exceeded" => (&[Tle], &[Tle]),
            "run_time_error" if is_legacy => (RTE, ANY),
            "run_time_error" => (RTE, RTE),
            "rejected" | "partially_accepted" => (FAILURE, ANY),
            "brute_force" => (&[Tle, Re, Mle, Ole], &[Tle, Re, Mle, Ole]),
            _ => return Rule::default(),
        };
        Rule {
            permitted: Some(also_permitted.to_vec()),
            required: Some(required.to_vec()),
            is_timed: is_legacy.then_some(folder == "accepted"),
            ..Rule::default()
        }
    }
}

impl Rule {
    fn parse(yaml: &Value) -> Result<Self> {
        let mut rule = Self::default();
        for (key, value) in yaml.entries()? {
            let listed = || -> Result<Option<Vec<Verdict>>> {
                let mut all = Vec::new();
                for word in value.words()? {
                    all.extend(verdicts(&word).with_context(|| {
                        format!("{}: `{word}` is not AC, WA, TLE or RTE", value.place())
                    })?);
                }
                Ok(Some(all))
            };
            match key.as_str() {
                "permitted" => rule.permitted = listed()?,
                "required" => rule.required = listed()?,
                "language" => rule.language = value.text(),
                "use_for_time_limit" => {
                    rule.is_timed = match value.text().as_deref() {
                        Some("lower") => Some(true),
                        Some("false" | "upper") => Some(false),
                        _ => None,
                    };
                }
                "authors" | "model_solution" => {}
                _ if value.is_map() => rule.unchecked.push(format!("the rule for `{key}`")),
                _ => rule.unchecked.push(format!("`{key}`")),
            }
        }
        Ok(rule)
    }

    /// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
    fn of_comment(source: &str) -> Option<Self> {
        let (_, rest) = source.split_once("@EXPECTED_RESULTS@:")?;
        let words = rest.lines().next()?.split([',', ' ']);
        let listed: Vec<_> = words.filter_map(verdicts).flatten().copied().collect();
        (!listed.is_empty()).then(|| Self {
            is_timed: Some(listed == [Ac]),
            permitted: Some(listed.clone()),
            required: Some(listed),
            ..Self::default()
        })
    }

    fn add(&mut self, other: &Self) {
        if let Some(theirs) = &other.permitted {
            let ours = self.permitted.get_or_insert_with(|| ANY.to_vec());
            ours.retain(|verdict| theirs.contains(verdict));
        }
        let within = |a: &[Verdict], b: &[Verdict]| a.iter().all(|verdict| b.contains(verdict));
        match (&self.required, &other.required) {
            (_, None) => {}
            (Some(ours), Some(theirs)) if within(ours, theirs) => {}
            (Some(ours), Some(theirs)) if !within(theirs, ours) => {
                self.unchecked.push("a second `required`".to_owned());
            }
            _ => self.required.clone_from(&other.required),
        }
        self.language = other.language.clone().or(self.language.take());
        self.is_timed = other.is_timed.or(self.is_timed);
        self.unchecked.extend(other.unchecked.iter().cloned());
    }

    /// `None` if nothing at all is asked.
    pub fn expectation(&self) -> Result<Option<Expectation>> {
        if self.permitted.is_none() && self.required.is_none() {
            return Ok(None);
        }
        let mut allowed = self.permitted.clone().unwrap_or(ANY.to_vec());
        let mut required = self.required.clone().unwrap_or(ANY.to_vec());
        if required.contains(&Ac) {
            required = vec![Ac];
        } else {
            required.retain(|verdict| allowed.contains(verdict));
        }
        if required.is_empty() {
            bail!("no verdict is both permitted and required");
        }
        allowed.retain(|verdict| *verdict != Ac && !required.contains(verdict));
        Ok(Some(Expectation {
            required,
            allowed,
            group: None,
        }))
    }
}

/// By the format's name or DOMjudge's.
fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match &*word.trim().to_uppercase().replace('_', "-") {
        "AC" | "ACCEPTED" | "CORRECT" => &[Ac],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa],
        "TLE" | "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => &[Tle],
        "RTE" | "RUN-TIME-ERROR" | "RUN-ERROR" => RTE,
        "OUTPUT-LIMIT" => &[Ole],
        "COMPILER-ERROR" => &[Ce],
        _ => return None,
    })
}

/// `{a,b}.py` is `a.py` and `b.py`.
fn globs(key: &str) -> Option<Vec<Pattern>> {
    const MOST: usize = 1000;
    let (mut pending, mut globs) = (vec![key.to_owned()], Vec::new());
    while let Some(glob) = pending.pop() {
        match glob.split_once('}') {
            None => globs.push(Pattern::new(&glob).ok()?),
            Some((head, after)) => {
                let (before, choices) = head.rsplit_once('{')?;
                let expand = |choice| format!("{before}{choice}{after}");
                pending.extend(choices.split(',').map(expand));
            }
        }
        if pending.len() + globs.len() > MOST {
            return None;
        }
    }
    Some(globs)
}
