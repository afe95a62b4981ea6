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
                // "Expect: two integers" is about the input. A misspelt verdict is one word.
                let mut words = value.split([' ', '|', ',']).filter(|word| !word.is_empty());
                let is_prose = !words
                    .clone()
                    .any(|word| parse_verdicts(word).is_ok() || word == "score")
                    && words.nth(1).is_some();
                if is_prose {
                    continue;
                }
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
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Verdict::*;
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
            ("# Expect: two integers\n# expect: WA", "WA"),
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

    #[test]
    fn only_the_first_expectation_in_the_header_counts() {
        let after = |lines: usize, text: &str| Expectation::of_source(&("\n".repeat(lines) + text));
        assert_eq!(after(19, "# expect: WA"), "WA".parse());
        assert_eq!(after(20, "# expect: WA"), "AC".parse());
        assert_eq!(after(0, "# expect: RE\n# expect: WA"), "RE".parse());
        let error = after(2, "# expect: TEL").unwrap_err();
        assert!(
            error.starts_with("line 3: cannot expect \"TEL\""),
            "{error}"
        );
    }

    #[test]
    fn malformed_expectations_are_refused() {
        for text in [
            "",
            "JE",
            "SKIP",
            "WA|",
            "WA TLE",
            "WA, allow ",
            "WA, allow JE",
            " in large",
        ] {
            assert!(text.parse::<Expectation>().is_err(), "{text:?}");
        }
    }

    #[test]
    fn a_verdict_is_required_or_allowed_or_neither() {
        // The last two: whether the verdict is permitted, and whether it meets the expectation.
        for row @ (text, case, verdict, permitted, met) in [
            ("AC", "1", Ac, true, true),
            ("AC", "1", Wa, false, false),
            ("WA", "1", Ac, true, false),
            ("WA", "1", Wa, true, true),
            ("WA", "1", Je, false, false),
            ("TLE|MLE", "1", Mle, true, true),
            ("TLE, allow WA", "1", Wa, true, false),
            ("TLE, allow WA", "1", Re, false, false),
            ("TLE in big/", "big/a/1", Tle, true, true),
            ("TLE in big", "big", Tle, false, false),
            ("TLE in big", "a/big/1", Tle, false, false),
            ("TLE in big, allow WA", "big/1", Wa, true, false),
            ("TLE in big, allow WA", "small/1", Wa, false, false),
        ] {
            let expectation: Expectation = text.parse().unwrap();
            assert_eq!(expectation.permits(case, verdict), permitted, "{row:?}");
            assert_eq!(expectation.is_met_by(case, verdict), met, "{row:?}");
        }
    }

    #[test]
    fn only_a_plain_ac_should_pass() {
        let should_pass = |text: &str| text.parse::<Expectation>().unwrap().should_pass();
        assert!(should_pass("AC") && Expectation::default().should_pass());
        assert!(
            !["WA", "AC|TLE", "AC, allow TLE"]
                .into_iter()
                .any(should_pass)
        );
    }

    #[test]
    fn json_spells_a_verdict_as_its_code() {
        for verdict in [Ac, Wa, Tle, Mle, Ole, Re, Ce, Je, Skip] {
            assert_eq!(serde_json::to_value(verdict).unwrap(), verdict.code());
        }
    }

    fn verdicts(at_least: usize) -> impl Strategy<Value = Vec<Verdict>> {
        let verdict = prop::sample::select(vec![Ac, Wa, Tle, Mle, Ole, Re, Ce]);
        prop::collection::vec(verdict, at_least..4)
    }

    proptest! {
        #![proptest_config(Config {
            cases: 2_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_printed_expectation_parses_back(
            required in verdicts(1),
            allowed in verdicts(0),
            group in prop::option::of("(in|allow|WA|[a-z0-9_.-]{1,6})(/[a-z0-9]{1,4}){0,2}"),
        ) {
            let expectation = Expectation { required, allowed, group };
            let comment = format!("/* expect: {expectation} */");
            prop_assert_eq!(expectation.to_string().parse(), Ok(expectation.clone()));
            prop_assert_eq!(Expectation::of_source(&comment), Ok(expectation));
        }
    }
}
