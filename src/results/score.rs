//! The points that a solution earned.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::units::Points;
use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub score: Points,
    /// `None` if it has no bound.
    pub max_score: Option<Points>,
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupScore {
    pub name: String,
    /// SKIP if it does not count, because another group failed.
    pub verdict: Verdict,
    pub score: Points,
    pub max_score: Option<Points>,
}

/// "30/100", or "30" if there is no most.
fn out_of(score: Points, most: Option<Points>) -> String {
    most.map_or(score.to_string(), |most| format!("{score}/{most}"))
}

impl Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&out_of(self.score, self.max_score))
    }
}

impl Display for GroupScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&out_of(self.score, self.max_score))
    }
}
