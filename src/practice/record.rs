//! The stored format: one JSON record a line. docs/practice.md is its reference.
//!
//! Users keep these for good. Optional fields may be added; anything else needs a new version.

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::clock::{Moment, Span};
use crate::results::{Evidence, Score};
use crate::text;
use crate::units::Points;
use crate::verdict::Verdict;

/// The latest. A record has the earliest version whose readers understand it.
pub const VERSION: u64 = 2;
/// How every record that we write begins.
pub const OPENING: &[u8] = br#"{"version":"#;

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Record {
    Start(Start),
    Submit(Submitted),
    Verdict(Box<VerdictRecord>),
    End(End),
}

#[derive(Serialize, Deserialize)]
pub struct Start {
    pub contest: u32,
    #[serde(flatten)]
    pub at: Moment,
    pub duration_ms: Span,
    /// The first is A.
    pub problems: Vec<String>,
    /// What each problem is worth, if the rules are the IOI's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_scores: Option<Vec<Points>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Submitted {
    pub contest: u32,
    pub submission: u32,
    pub elapsed_ms: Span,
    pub problem: String,
    /// Its name in the contest's `submitted/` folder.
    pub file: String,
    /// The user's file, from the workspace's root, if a build needs to know: by it, a bundle finds
    /// the crates of its package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct VerdictRecord {
    pub contest: u32,
    pub submission: u32,
    #[serde(flatten)]
    pub outcome: Judgement,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<CaseRecord>,
    /// About the case if there is one, else about the build.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(default, deserialize_with = "printable")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// Under the IOI's rules.
    #[serde(flatten)]
    pub score: Option<Score>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CaseRecord {
    /// From 1, with the samples first.
    pub number: usize,
    pub name: String,
    pub sample: bool,
}

#[derive(Serialize, Deserialize)]
pub struct End {
    pub contest: u32,
    pub elapsed_ms: Span,
}

/// What a line of the journal turns out to be.
pub enum Line {
    Blank,
    Record(Record),
    Newer(u64),
    Damaged,
}

impl Line {
    pub fn parse(line: &[u8]) -> Self {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let line = line.strip_prefix(text::UTF8_BOM).unwrap_or(line);
        match serde_json::from_slice(line) {
            Ok(Versioned {
                version: 1..=VERSION,
            }) => serde_json::from_slice(line).map_or(Self::Damaged, Self::Record),
            Ok(Versioned { version }) if version > VERSION => Self::Newer(version),
            _ if line.trim_ascii().is_empty() => Self::Blank,
            _ => Self::Damaged,
        }
    }
}

impl Record {
    pub fn to_line(&self) -> Result<String> {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u64,
            #[serde(flatten)]
            record: &'a Record,
        }
        // A reader of version 1 would score these by ICPC rules.
        let is_ioi = match self {
            Self::Start(start) => start.max_scores.is_some(),
            Self::Verdict(verdict) => verdict.outcome.score.is_some(),
            Self::Submit(_) | Self::End(_) => false,
        };
        let versioned = Versioned {
            version: if is_ioi { 2 } else { 1 },
            record: self,
        };
        Ok(serde_json::to_string(&versioned)? + "\n")
    }
}

/// Reports trust evidence to be safe to print, and a journal may have come from anywhere. Evidence
/// that cannot be read does not take its verdict with it.
fn printable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Evidence>, D::Error> {
    fn spell_out(value: &mut Value) {
        match value {
            Value::String(string) => *string = text::visible(&*string),
            Value::Array(items) => items.iter_mut().for_each(spell_out),
            Value::Object(fields) => fields.values_mut().for_each(spell_out),
            _ => {}
        }
    }
    let mut value = Value::deserialize(deserializer)?;
    spell_out(&mut value);
    Ok(serde_json::from_value(value).ok())
}
