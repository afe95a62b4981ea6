//! Verdicts, and what a solution's author expects them to be.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The problem's own data or programs are at fault.
    Je,
    /// No toolchain; not run.
    Skip,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Skip => "SKIP",
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Re => "runtime error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
            Self::Skip => "skipped",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// How a solution should fare: `AC`, `WA`, `TLE|MLE`, `TLE in large`, `TLE, allow WA`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// At least one case ends with one of these.
    pub required: Vec<Verdict>,
    /// Besides AC and the required verdicts, cases may end with these.
    pub allowed: Vec<Verdict>,
    /// Cases outside this group must pass.
    pub group: Option<String>,
}

impl Default for Expectation {
    fn default() -> Self {
        Self {
            required: vec![Verdict::Ac],
            allowed: Vec::new(),
            group: None,
        }
    }
}

impl Expectation {
    const HEADER_LINES: usize = 20;

    /// Reads the `expect:` comment among a source's first lines. Without one, it should pass.
    pub fn of_source(source: &str) -> Result<Self, String> {
        for (index, line) in source.lines().take(Self::HEADER_LINES).enumerate() {
            let line = line.trim();
            let comment = line.trim_start_matches(|c: char| "/*#!-;%({ \t".contains(c));
            if let Some((key, value)) = comment.split_once(':')
                && comment.len() < line.len()
                && key.trim_end().eq_ignore_ascii_case("expect")
            {
                let value = value.trim_end_matches(['*', '/', ')', '}', ' ']);
                return value
                    .parse()
                    .map_err(|error| format!("line {}: {error}", index + 1));
            }
        }
        Ok(Self::default())
    }

    pub fn should_pass(&self) -> bool {
        self.allowed.is_empty() && self.required == [Verdict::Ac]
    }

    /// Whether `case` belongs to the cases that may fail.
    pub fn covers(&self, case: &str) -> bool {
        self.group.as_deref().is_none_or(|group| {
            case.strip_prefix(group)
                .is_some_and(|rest| rest.starts_with('/'))
        })
    }

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
        verdict == Verdict::Ac
            || self.is_met_by(case, verdict)
            || self.covers(case) && self.allowed.contains(&verdict)
    }

    pub fn is_met_by(&self, case: &str, verdict: Verdict) -> bool {
        self.covers(case) && self.required.contains(&verdict)
    }
}

impl FromStr for Expectation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (text, allowed) = match text.split_once(", allow ") {
            Some((text, allowed)) => (text, parse_verdicts(allowed)?),
            None => (text, Vec::new()),
        };
        let (required, group) = match text.split_once(" in ") {
            Some((required, group)) => (required, Some(group.trim().trim_end_matches('/'))),
            None => (text, None),
        };
        Ok(Self {
            required: parse_verdicts(required)?,
            allowed,
            group: group.map(str::to_owned),
        })
    }
}

fn parse_verdicts(text: &str) -> Result<Vec<Verdict>, String> {
    use Verdict::*;
    let parse = |word: &str| {
        [Ac, Wa, Tle, Mle, Ole, Re, Ce]
            .into_iter()
            .find(|verdict| verdict.code().eq_ignore_ascii_case(word))
            .ok_or_else(|| {
                format!(
                    "cannot expect {word:?}: use AC, WA, TLE, MLE, OLE, RE or CE, \
                     as in `expect: WA` or `expect: TLE|MLE in large`"
                )
            })
    };
    text.split('|').map(str::trim).map(parse).collect()
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |verdicts: &[Verdict]| {
            let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
            codes.join("|")
        };
        write!(f, "{}", join(&self.required))?;
        if let Some(group) = &self.group {
            write!(f, " in {group}")?;
        }
        if !self.allowed.is_empty() {
            write!(f, ", allow {}", join(&self.allowed))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expectations_are_read_from_any_kind_of_comment() {
        for (source, expected) in [
            ("// expect: WA", "WA"),
            ("#!/bin/sh\n# Expect: tle | mle\r\n", "TLE|MLE"),
            ("/* expect: TLE in large */", "TLE in large"),
            ("//! expect: TLE, allow WA|RE", "TLE, allow WA|RE"),
            ("// we expect: nothing", "AC"),
            ("expect: int = 3", "AC"),
        ] {
            let expectation = Expectation::of_source(source).unwrap();
            assert_eq!(expectation.to_string(), expected);
        }
        assert!(Expectation::of_source("// expect: TEL").is_err());
    }

    #[test]
    fn a_group_confines_the_failures() {
        let expectation: Expectation = "TLE in large".parse().unwrap();
        assert!(expectation.permits("large/1", Verdict::Tle));
        assert!(expectation.permits("small/1", Verdict::Ac));
        assert!(!expectation.permits("larger/1", Verdict::Tle));
        assert!(!expectation.permits("large/1", Verdict::Wa));
    }
}
