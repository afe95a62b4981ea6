//! What judging found. These types are the JSON that users' scripts read: add to them, and never
//! rename. Every report is drawn from them alone.

use serde::{Deserialize, Serialize};

use crate::compare::DiffLine;
use crate::exec::{Containment, Execution};
use crate::units::{Bytes, Time, as_kib, as_millis};
use crate::verdict::Verdict;
use crate::workspace::{Problem, Solution};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    /// Something was judged, and all of it ended as expected.
    pub ok: bool,
    #[serde(rename = "wall_ms", with = "as_millis")]
    pub wall: Time,
    pub containment: Containment,
    pub problems: Vec<ProblemResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProblemResult {
    pub id: String,
    pub title: Option<String>,
    #[serde(rename = "time_limit_ms", with = "as_millis")]
    pub time_limit: Time,
    #[serde(rename = "memory_limit_kib", with = "as_kib")]
    pub memory_limit: Bytes,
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
    /// What the cases do not say: the compiler's message, or why it was skipped or is not ok.
    pub message: String,
    /// The index of the case that gave the verdict, unless all passed.
    pub deciding_case: Option<usize>,
    /// Of its slowest case.
    #[serde(rename = "cpu_ms", with = "as_millis")]
    pub cpu: Time,
    #[serde(rename = "memory_kib", with = "as_kib")]
    pub memory: Bytes,
    pub cases: Vec<CaseResult>,
    /// The command that runs the deciding case again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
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
}

/// Where and why a solution crashed, or relied on undefined behaviour.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    pub cause: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The text of that line.
    pub code: Option<String>,
}

impl Report {
    pub const VERSION: u32 = 1;

    pub fn new(problems: Vec<ProblemResult>, containment: Containment, wall: Time) -> Self {
        let mut report = Self {
            version: Self::VERSION,
            ok: false,
            wall,
            containment,
            problems,
        };
        report.ok = report.judged().next().is_some() && report.judged().all(|solution| solution.ok);
        report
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
    pub(super) fn new(problem: &Problem) -> Self {
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            time_limit: problem.limits.time,
            memory_limit: problem.limits.memory,
            solutions: Vec::new(),
        }
    }
}

impl SolutionResult {
    /// For a solution that never ran: CE, SKIP, or JE.
    pub(super) fn unrun(solution: &Solution, verdict: Verdict, message: String) -> Self {
        Self {
            name: solution.name.clone(),
            path: solution.path.clone(),
            language: solution.source.language.name.clone(),
            verdict,
            expected: solution.expectation.to_string(),
            ok: solution.expectation.required.contains(&verdict),
            message,
            deciding_case: None,
            cpu: Time::default(),
            memory: Bytes::default(),
            cases: Vec::new(),
            rerun: None,
            explanation: None,
        }
    }

    /// `partial` says that some of the problem's cases were left out.
    pub(super) fn of_cases(solution: &Solution, cases: Vec<CaseResult>, partial: bool) -> Self {
        let expectation = &solution.expectation;
        let first = |test: &dyn Fn(&CaseResult) -> bool| cases.iter().position(test);
        let unexpected = first(&|case| case.verdict == Verdict::Je).or(first(&|case| {
            !expectation.permits(&case.name, case.verdict)
        }));
        let required = first(&|case| {
            expectation.is_met_by(&case.name, case.verdict) && case.verdict != Verdict::Ac
        });
        let deciding_case = unexpected
            .or(required)
            .or(first(&|case| case.verdict != Verdict::Ac));
        let verdict = deciding_case.map_or(Verdict::Ac, |index| cases[index].verdict);
        let is_met = partial || required.is_some() || expectation.required.contains(&Verdict::Ac);
        let message = match (unexpected, is_met, verdict) {
            (None, false, Verdict::Ac) => {
                format!("expected {expectation}, but it passes every case: the tests are too weak")
            }
            (None, false, _) => format!("expected {expectation}, but no case ends so"),
            _ => String::new(),
        };
        Self {
            ok: unexpected.is_none() && is_met,
            deciding_case,
            cpu: cases.iter().map(|case| case.cpu).max().unwrap_or_default(),
            memory: cases
                .iter()
                .map(|case| case.memory)
                .max()
                .unwrap_or_default(),
            cases,
            ..Self::unrun(solution, verdict, message)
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
        self.expected == Verdict::Ac.code()
    }
}

impl CaseResult {
    pub(super) fn new(
        name: &str,
        verdict: Verdict,
        message: String,
        execution: Option<&Execution>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu: execution.map(|run| run.cpu).unwrap_or_default(),
            wall: execution.map(|run| run.wall).unwrap_or_default(),
            memory: execution.map(|run| run.memory).unwrap_or_default(),
            message,
            evidence: None,
        }
    }
}
