//! What the contests add up to. These types are the JSON of `practice history`: add, never rename.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Contest, History, Span};
use crate::text;
use crate::units::Points;
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct Stats<'a> {
    version: u32,
    pub contests: Vec<ContestStats<'a>>,
    pub problems: Vec<ProblemStats<'a>>,
    /// The most frequent first.
    pub mistakes: Vec<Mistake>,
}

#[derive(Serialize)]
pub struct ContestStats<'a> {
    pub contest: u32,
    pub started_unix_ms: u64,
    pub running: bool,
    pub problems: &'a [String],
    pub solved: usize,
    pub attempts: usize,
    pub penalty: u64,
    /// Under the IOI's rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_score: Option<Points>,
    /// The mean time that a solved problem took.
    pub time_to_solve_ms: Option<Span>,
}

#[derive(Default, Serialize)]
pub struct ProblemStats<'a> {
    pub id: &'a str,
    pub contests: usize,
    pub attempts: usize,
    /// One for each contest in which it was solved, oldest first.
    pub times_to_solve_ms: Vec<Span>,
}

#[derive(Serialize)]
pub struct Mistake {
    pub verdict: Verdict,
    pub count: usize,
    /// Those that judging the file first would have caught.
    pub on_samples: usize,
}

impl<'a> Stats<'a> {
    pub fn of(history: &'a History) -> Self {
        let mut problems = BTreeMap::<&str, ProblemStats<'_>>::new();
        for contest in &history.contests {
            for standing in contest.standings() {
                let stats = problems.entry(standing.problem).or_default();
                stats.id = standing.problem;
                stats.contests += 1;
                stats.attempts += standing.attempts();
                (stats.times_to_solve_ms).extend(standing.solved.map(|at| time_taken(contest, at)));
            }
        }
        let mut problems: Vec<_> = problems.into_values().collect();
        problems.sort_by(|a, b| text::natural_order(a.id, b.id));
        Self {
            version: 1,
            contests: history.contests.iter().map(ContestStats::of).collect(),
            problems,
            mistakes: mistakes(history),
        }
    }
}

impl<'a> ContestStats<'a> {
    fn of(contest: &'a Contest) -> Self {
        let last_solve = contest.standings().filter_map(|it| it.solved).max();
        let solved = contest.solved();
        let (score, max_score) = contest.points().unzip();
        Self {
            contest: contest.number(),
            started_unix_ms: contest.start.at.unix_ms,
            running: contest.is_running,
            problems: &contest.start.problems,
            solved,
            attempts: contest.standings().map(|it| it.attempts()).sum(),
            penalty: contest.penalty(),
            score,
            max_score,
            time_to_solve_ms: last_solve.map(|last| Span(last.0 / solved as u64)),
        }
    }
}

/// Since the solve before it: a problem is not slow for having been tackled last.
fn time_taken(contest: &Contest, solved: Span) -> Span {
    let solves = contest.standings().filter_map(|standing| standing.solved);
    let previous = solves.filter(|&other| other < solved).max();
    Span(solved.0 - previous.unwrap_or_default().0)
}

fn mistakes(history: &History) -> Vec<Mistake> {
    let submissions = history.contests.iter().flat_map(|it| &it.submissions);
    let failed = submissions.filter(|it| it.is_rejected() || it.verdict() == Some(Verdict::Ce));
    let mut mistakes = BTreeMap::new();
    for outcome in failed.filter_map(|submission| submission.outcome.as_ref()) {
        let mistake = mistakes.entry(outcome.verdict).or_insert(Mistake {
            verdict: outcome.verdict,
            count: 0,
            on_samples: 0,
        });
        mistake.count += 1;
        mistake.on_samples += usize::from(outcome.case.as_ref().is_some_and(|case| case.sample));
    }
    let mut mistakes: Vec<_> = mistakes.into_values().collect();
    mistakes.sort_by_key(|mistake| Reverse(mistake.count));
    mistakes
}
