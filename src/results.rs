//! What judging found. These types are the JSON that users' scripts read: add to them, and never
//! rename. Every report is drawn from them alone.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::compare::DiffLine;
use crate::exec::{Containment, Execution, Stop};
use crate::left_out::{LeftOut, Work};
use crate::path::UserPath;
use crate::scaling::Scaling;
use crate::sub_test::SubTest;
use crate::text::{self, visible};
use crate::units::{Bytes, Limits, Points, Time, as_kib, as_millis};
use crate::verdict::{Expectation, Verdict};
use crate::workspace::{Plan, Solution};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    /// Something was judged, all of it ended as expected, and nothing was left out unexcused.
    pub ok: bool,
    #[serde(rename = "wall_ms", with = "as_millis")]
    pub wall: Time,
    pub containment: Containment,
    #[serde(flatten)]
    pub options: RunOptions,
    pub problems: Vec<ProblemResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
}

/// What a run was asked to do, as far as that changes what its results mean.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunOptions {
    /// A skipped solution makes the run not ok.
    pub needs_every_toolchain: bool,
    /// Debug builds were judged, under wider limits than the problems state.
    pub sanitized: bool,
    /// Local builds were judged, which a site would not make.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub local: bool,
    /// Only solutions touched since this commit were judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// One of the parts that a run was split into.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    pub count: usize,
    /// How many solutions all the shards have between them.
    pub solutions: usize,
    /// Of the files and limits that all the shards judge. Those of one run agree on it.
    pub fingerprint: String,
}

/// How a whole run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// A judge error or a missing toolchain left a solution without a verdict, or work was left out.
    Incomplete,
    /// Something should have been judged.
    NothingJudged,
    /// Rightly, nothing was: the change touches no solution, or they all fall to other shards.
    Idle,
}

/// How one solution ended, in the light of its expectation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Passed,
    FailedAsExpected,
    Failed,
    /// A judge error.
    Unjudged,
    Skipped,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProblemResult {
    pub id: String,
    pub title: Option<String>,
    #[serde(rename = "time_limit_ms", with = "as_millis")]
    pub time_limit: Time,
    #[serde(rename = "memory_limit_kib", with = "as_kib")]
    pub memory_limit: Bytes,
    /// How many cases each solution was to run.
    pub case_count: usize,
    /// What decides whether an output is right, in a few words.
    #[serde(default)]
    pub check: String,
    pub solutions: Vec<SolutionResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SolutionResult {
    pub name: String,
    pub path: String,
    pub language: String,
    pub verdict: Verdict,
    /// As its `expect:` comment would have it.
    pub expected: String,
    /// It ended as expected. A skipped solution did not.
    pub ok: bool,
    /// If the problem is scored, and all the cases that count were judged.
    #[serde(flatten)]
    pub score: Option<Score>,
    /// What the cases do not say: the compiler's message, or why it was skipped or is not ok.
    pub message: String,
    /// That it passed, but close to a limit. These change no verdict and no exit code.
    pub warnings: Vec<String>,
    /// The index of the case that gave the verdict, unless all passed.
    pub deciding_case: Option<usize>,
    /// Of its slowest case.
    #[serde(rename = "cpu_ms", with = "as_millis")]
    pub cpu: Time,
    #[serde(rename = "memory_kib", with = "as_kib")]
    pub memory: Bytes,
    pub cases: Vec<CaseResult>,
    /// What its debug macros print on the deciding case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub debug_output: Vec<String>,
    /// The command that runs the deciding case again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// Its file, unless the result was read from a report.
    #[serde(skip)]
    pub source: Option<UserPath>,
}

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

/// What a checker gave for one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Credit {
    /// Of what the case is worth, from 0 to 1.
    Share(f64),
    Points(f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    /// The solution's expectation allows this verdict here.
    pub ok: bool,
    #[serde(rename = "cpu_ms", with = "as_millis")]
    pub cpu: Time,
    #[serde(rename = "wall_ms", with = "as_millis")]
    pub wall: Time,
    #[serde(rename = "memory_kib", with = "as_kib")]
    pub memory: Bytes,
    /// One line, safe to print.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    /// It ran well, and is JE only because there is no answer to hold its output to.
    #[serde(
        rename = "unanswered",
        default,
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub is_unanswered: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// The identical case whose run this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// A Kattis validator's `judgemessage.txt`.
    #[serde(skip)]
    pub feedback: String,
    /// The bound that the run went past.
    #[serde(skip)]
    pub stopped: Option<Stop>,
}

/// What a person needs to understand a failure. All of it is short, and safe to print.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: Vec<String>,
    pub diff: Vec<DiffLine>,
    /// The start of the output, where a checker program left nothing to diff it with.
    pub output: Vec<String>,
    /// The end of an interactive run. The solution's lines start with `>`, the interactor's with `<`.
    pub transcript: Vec<String>,
    pub stderr: Vec<String>,
    pub hint: Option<String>,
    /// Which test fails, if the case holds many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sub_test: Option<SubTest>,
}

/// Where and why a solution crashed, or relied on undefined behaviour.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Explanation {
    pub cause: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The text of that line.
    pub code: Option<String>,
    /// The compiler's, each starting with its place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Explanation {
    /// How a `cause` starts when it is only the compiler's warning.
    pub const WARNING: &str = "warning: ";

    pub fn at(cause: String, file: &UserPath, line: usize) -> Self {
        let shown = |code: &str| text::clipped(&text::visible_lines(code.trim()), 160).into_owned();
        let source = text::read(file).unwrap_or_default();
        Self {
            cause: visible(cause),
            file: Some(visible(file.to_string())),
            line: Some(line),
            code: source.lines().nth(line.wrapping_sub(1)).map(shown),
            warnings: Vec::new(),
        }
    }
}

/// A failure, with all that is shown of it at once.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub problem: String,
    /// Its path.
    pub solution: String,
    pub name: String,
    pub verdict: Verdict,
    /// What the case does not say, such as the compiler's message.
    pub message: String,
    pub case: Option<FailedCase>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FailedCase {
    pub name: String,
    /// Its place among the cases, from 1.
    pub number: usize,
    pub message: String,
    pub evidence: Option<Box<Evidence>>,
}

/// The way from a failure to its bug, which takes a moment to find.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Cause {
    /// It was told with the failure's evidence.
    #[serde(skip)]
    pub sub_test: Option<SubTest>,
    pub explanation: Option<Explanation>,
    /// What the solution's debug macros print on the case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub debug_output: Vec<String>,
    /// The command that runs the case again.
    pub rerun: Option<String>,
}

/// The JSON of `stress`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct StressResult {
    pub version: u32,
    /// The solution fails on `input`.
    pub found: bool,
    pub seed: u64,
    pub runs: u64,
    /// How many of the inputs that passed differ from one another.
    pub distinct: u64,
    /// The size of the largest input whose output was checked.
    pub largest_compared: Option<String>,
    pub scaling: Option<Scaling>,
    pub verdict: Option<Verdict>,
    pub input: Option<String>,
    pub message: String,
    pub evidence: Option<Box<Evidence>>,
    pub explanation: Option<Explanation>,
    /// The name of the case that holds the input.
    pub saved: Option<String>,
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn new(problems: Vec<ProblemResult>, containment: Containment, wall: Time) -> Self {
        let mut report = Self {
            version: Self::VERSION,
            ok: false,
            wall,
            containment,
            options: RunOptions::default(),
            problems,
            left_out: Vec::new(),
        };
        report.ok = report.outcome() == Outcome::Passed;
        report
    }

    /// The same results, under these options.
    pub fn under(mut self, options: RunOptions) -> Self {
        self.options = options;
        self.ok = self.outcome() == Outcome::Passed;
        self
    }

    /// The same results, of a run that did not do this work.
    pub fn without(mut self, left_out: Vec<LeftOut>) -> Self {
        self.left_out.extend(left_out);
        self.ok = self.outcome() == Outcome::Passed;
        self
    }

    /// What was left out, and should not have been.
    pub fn unexcused(&self) -> impl Iterator<Item = &LeftOut> {
        self.left_out.iter().filter(|it| !it.excused)
    }

    pub fn outcome(&self) -> Outcome {
        let has = |standing| self.count(standing) > 0;
        if has(Standing::Unjudged)
            || has(Standing::Skipped) && self.options.needs_every_toolchain
            || self.unexcused().any(|it| it.kind == Work::Problem)
        {
            Outcome::Incomplete
        } else if has(Standing::Failed) {
            Outcome::Failed
        } else if self.unexcused().next().is_some() {
            Outcome::Incomplete
        } else if self.judged().next().is_some() {
            Outcome::Passed
        } else if self.options.shard.is_some()
            || self.options.changed_since.is_some() && !has(Standing::Skipped)
        {
            Outcome::Idle
        } else {
            Outcome::NothingJudged
        }
    }

    pub fn count(&self, standing: Standing) -> usize {
        self.solutions()
            .filter(|solution| solution.standing() == standing)
            .count()
    }

    pub fn solutions(&self) -> impl Iterator<Item = &SolutionResult> {
        self.problems.iter().flat_map(|problem| &problem.solutions)
    }

    /// The solutions that were not skipped.
    pub fn judged(&self) -> impl Iterator<Item = &SolutionResult> {
        self.solutions()
            .filter(|solution| solution.verdict != Verdict::Skip)
    }
}

impl ProblemResult {
    pub fn new(Plan { problem, cases, .. }: &Plan) -> Self {
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            time_limit: problem.limits.time,
            memory_limit: problem.limits.memory,
            case_count: cases.len(),
            check: problem.check_in_words(),
            solutions: Vec::new(),
        }
    }
}

impl SolutionResult {
    /// A slower machine can take twice as long. Memory varies much less.
    const NEAR_TIME_LIMIT: f64 = 0.5;
    const NEAR_MEMORY_LIMIT: f64 = 0.9;

    /// For a solution that never ran: CE, SKIP, or JE.
    pub fn unrun(solution: &Solution, verdict: Verdict, message: String) -> Self {
        Self {
            name: solution.name.clone(),
            path: solution.path.clone(),
            language: solution.source.language.name.clone(),
            verdict,
            expected: solution.expectation.to_string(),
            ok: solution.expectation.is_met_unrun(verdict),
            score: None,
            message,
            warnings: Vec::new(),
            deciding_case: None,
            cpu: Time::default(),
            memory: Bytes::default(),
            cases: Vec::new(),
            debug_output: Vec::new(),
            rerun: None,
            explanation: None,
            source: Some(solution.source.path.clone()),
        }
    }

    /// With these cases, and the most that any of them used.
    pub fn with(self, cases: Vec<CaseResult>) -> Self {
        Self {
            cpu: cases.iter().map(|case| case.cpu).max().unwrap_or_default(),
            memory: cases
                .iter()
                .map(|case| case.memory)
                .max()
                .unwrap_or_default(),
            cases,
            ..self
        }
    }

    /// Warns if it should pass and does, but might not on another machine.
    pub fn warn_of_near_limits(&mut self, limits: Limits) {
        if !self.ok || !self.should_pass() {
            return;
        }
        let mut warn = |what, used: &dyn Display, limit: &dyn Display, share: f64, case| {
            let (case, percent) = (visible(case), 100.0 * share);
            self.warnings.push(format!(
                "close to the {what} limit on {case}: {used} of {limit} ({percent:.0}%)"
            ));
        };
        if let Some(case) = self.cases.iter().max_by_key(|case| case.cpu)
            && let share = case.cpu.as_millis() / limits.time.as_millis()
            && share > Self::NEAR_TIME_LIMIT
        {
            warn("time", &case.cpu, &limits.time, share, &case.name);
        }
        if let Some(case) = self.cases.iter().max_by_key(|case| case.memory)
            && let share = case.memory.0 as f64 / limits.memory.0 as f64
            && share > Self::NEAR_MEMORY_LIMIT
        {
            warn("memory", &case.memory, &limits.memory, share, &case.name);
        }
    }

    pub fn failure(&self, problem: &str) -> Failure {
        Failure {
            problem: problem.to_owned(),
            solution: self.path.clone(),
            name: self.name.clone(),
            verdict: self.verdict,
            message: self.message.clone(),
            case: (self.deciding_case.zip(self.deciding_case())).map(|(index, case)| FailedCase {
                name: case.name.clone(),
                number: index + 1,
                message: case.message.clone(),
                evidence: case.evidence.clone(),
            }),
        }
    }

    /// Takes in what was found after it was judged.
    pub fn add_cause(&mut self, cause: Cause) {
        (self.explanation, self.rerun) = (cause.explanation, cause.rerun);
        self.debug_output = cause.debug_output;
        let case = self.deciding_case.map(|index| &mut self.cases[index]);
        if let Some(evidence) = case.and_then(|it| it.evidence.as_mut()) {
            evidence.sub_test = cause.sub_test;
        }
    }

    pub fn cause(&self) -> Cause {
        Cause {
            sub_test: None,
            explanation: self.explanation.clone(),
            debug_output: self.debug_output.clone(),
            rerun: self.rerun.clone(),
        }
    }

    pub fn standing(&self) -> Standing {
        match self.verdict {
            Verdict::Skip => Standing::Skipped,
            Verdict::Je => Standing::Unjudged,
            _ if !self.ok => Standing::Failed,
            Verdict::Ac => Standing::Passed,
            _ => Standing::FailedAsExpected,
        }
    }

    pub fn deciding_case(&self) -> Option<&CaseResult> {
        self.cases.get(self.deciding_case?)
    }

    pub fn passed_cases(&self) -> usize {
        self.cases
            .iter()
            .filter(|case| case.verdict == Verdict::Ac)
            .count()
    }

    pub fn should_pass(&self) -> bool {
        (self.expected.parse()).is_ok_and(|it: Expectation| it.should_pass())
    }
}

impl CaseResult {
    pub fn not_run(name: &str) -> Self {
        let message = "not run: it could change nothing".to_owned();
        Self::new(name, Verdict::Skip, message, None)
    }

    /// As the failure of a solution that was run on this case alone.
    pub fn failure(&self, problem: &str, solution: &Solution) -> Failure {
        let result = SolutionResult {
            deciding_case: Some(0),
            cases: vec![self.clone()],
            ..SolutionResult::unrun(solution, self.verdict, String::new())
        };
        result.failure(problem)
    }

    /// "wrong answer on last-row, line 1: expected 88, got 92".
    pub fn headline(&self) -> String {
        headline(self.verdict, &self.name, &self.message)
    }

    pub fn new(
        name: &str,
        verdict: Verdict,
        message: String,
        execution: Option<&Execution>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            ok: verdict == Verdict::Ac,
            cpu: execution.map(|run| run.cpu).unwrap_or_default(),
            wall: execution.map(|run| run.wall).unwrap_or_default(),
            memory: execution.map(|run| run.memory).unwrap_or_default(),
            message,
            evidence: None,
            is_unanswered: false,
            credit: None,
            same_as: None,
            feedback: String::new(),
            stopped: execution.and_then(|run| run.stopped),
        }
    }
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

impl Failure {
    /// One line, without colour.
    pub fn headline(&self) -> String {
        match &self.case {
            Some(case) => headline(self.verdict, &case.name, &case.message),
            None if self.verdict == Verdict::Ac => self.message.clone(),
            None => self.verdict.in_words().to_owned(),
        }
    }
}

fn headline(verdict: Verdict, case: &str, message: &str) -> String {
    format!("{} on {}, {message}", verdict.in_words(), visible(case))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn warnings(expected: &str, ok: bool, cpu_ms: u64) -> Vec<String> {
        let case = CaseResult {
            cpu: Time(Duration::from_millis(cpu_ms)),
            ..CaseResult::new("big", Verdict::Ac, String::new(), None)
        };
        let solution = serde_json::json!({
            "name": "a.rs", "path": "a.rs", "language": "rust", "verdict": "AC",
            "expected": expected, "ok": ok, "message": "", "warnings": [],
            "cpu_ms": cpu_ms, "memory_kib": 0, "cases": [case],
        });
        let mut result: SolutionResult = serde_json::from_value(solution).unwrap();
        result.warn_of_near_limits(Limits::default());
        result.warnings
    }

    #[test]
    fn over_half_the_time_limit_is_a_warning_for_a_solution_that_should_pass() {
        assert_eq!(
            warnings("AC", true, 1500),
            ["close to the time limit on big: 1.5 s of 2 s (75%)"]
        );
        assert!(warnings("AC", true, 1000).is_empty());
        assert!(warnings("AC", false, 1500).is_empty());
        assert!(warnings("AC|TLE", true, 1500).is_empty());
    }
}
