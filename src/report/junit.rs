//! JUnit XML: a suite for each problem, and a test for each solution. A test passes when its
//! solution ends as expected, so a wrong solution that is caught is a pass.

use std::fmt::Write;

use super::markup::{escaped, name};
use super::{overview, scores};
use crate::results::{ProblemResult, Report, SolutionResult, Standing};

/// The element that marks a test which did not pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Failure,
    Error,
    Skipped,
}

impl Mark {
    fn of(result: &SolutionResult, report: &Report) -> Option<Self> {
        match result.standing() {
            Standing::Passed | Standing::FailedAsExpected => None,
            Standing::Failed => Some(Self::Failure),
            Standing::Skipped if !report.options.needs_every_toolchain => Some(Self::Skipped),
            Standing::Unjudged | Standing::Skipped => Some(Self::Error),
        }
    }

    fn element(self) -> &'static str {
        match self {
            Self::Failure => "failure",
            Self::Error => "error",
            Self::Skipped => "skipped",
        }
    }

    fn count<'a>(
        self,
        results: impl IntoIterator<Item = &'a SolutionResult>,
        report: &Report,
    ) -> usize {
        results
            .into_iter()
            .filter(|result| Self::of(result, report) == Some(self))
            .count()
    }
}

pub fn junit(report: &Report) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    _ = writeln!(
        xml,
        r#"<testsuites name="arbiter" tests="{}" failures="{}" errors="{}" time="{:.3}">"#,
        (report.solutions().count() + report.left_out.len()).max(1),
        Mark::Failure.count(report.solutions(), report),
        Mark::Error.count(report.solutions(), report) + report.unexcused().count(),
        report.wall.0.as_secs_f64(),
    );
    xml.extend(report.problems.iter().map(|problem| suite(problem, report)));
    if !report.left_out.is_empty() {
        xml += &left_out(report);
    } else if report.solutions().next().is_none() {
        // Some readers take a report with no tests for a broken one.
        _ = writeln!(
            xml,
            r#"  <testsuite name="arbiter" tests="1" failures="0" errors="0" skipped="1" time="0">
    <testcase classname="arbiter" name="verify" time="0"><skipped message="{}"/></testcase>
  </testsuite>"#,
            overview::outcome(report)
        );
    }
    xml + "</testsuites>\n"
}

/// A test for each piece of work that was left out.
fn left_out(report: &Report) -> String {
    let (tests, errors) = (report.left_out.len(), report.unexcused().count());
    let mut xml = format!(
        r#"  <testsuite name="left out" tests="{tests}" failures="0" errors="{errors}" skipped="{}" time="0">"#,
        tests - errors
    ) + "\n";
    for item in &report.left_out {
        let mark = if item.excused {
            Mark::Skipped
        } else {
            Mark::Error
        };
        _ = writeln!(
            xml,
            r#"    <testcase classname="{}" name="{}" time="0"><{} message="left out: {}"/></testcase>"#,
            name(&item.problem),
            name(&item.what),
            mark.element(),
            name(&item.reason),
        );
    }
    xml + "  </testsuite>\n"
}

fn suite(problem: &ProblemResult, report: &Report) -> String {
    let results = &problem.solutions;
    let mut xml = format!(
        r#"  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}">"#,
        name(&problem.id),
        results.len(),
        Mark::Failure.count(results, report),
        Mark::Error.count(results, report),
        Mark::Skipped.count(results, report),
        results.iter().map(seconds).sum::<f64>(),
    ) + "\n";
    xml.extend(results.iter().map(|result| test(problem, result, report)));
    xml + "  </testsuite>\n"
}

fn test(problem: &ProblemResult, result: &SolutionResult, report: &Report) -> String {
    let mut xml = format!(
        "    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3}\">\n",
        name(&problem.id),
        name(&result.name),
        seconds(result)
    );
    if let Some(score) = &result.score {
        let most = score.max_score.map(|most| ("max_score".to_owned(), most));
        let groups = (score.groups.iter()).map(|it| (format!("score.{}", it.name), it.score));
        xml += "      <properties>\n";
        for (key, value) in [("score".to_owned(), score.score)]
            .into_iter()
            .chain(most)
            .chain(groups)
        {
            _ = writeln!(
                xml,
                r#"        <property name="{}" value="{}"/>"#,
                name(&key),
                value.0
            );
        }
        xml += "      </properties>\n";
    }
    if let Some(element) = Mark::of(result, report).map(Mark::element) {
        _ = writeln!(
            xml,
            r#"      <{element} type="{}" message="{}">{}</{element}>"#,
            result.verdict,
            name(&overview::headline(result)),
            escaped(&overview::account(result)),
        );
    }
    let mut remarks = vec![format!(
        "{}: {} (expect: {}), {}/{} cases, {}, {}",
        name(&result.path),
        result.verdict,
        name(&result.expected),
        result.passed_cases(),
        problem.case_count,
        result.cpu,
        result.memory,
    )];
    remarks.extend(
        result
            .score
            .as_ref()
            .map(|it| escaped(&scores::sentence(it))),
    );
    remarks.extend(overview::not_run(result));
    remarks.extend(
        result
            .warnings
            .iter()
            .map(|warning| format!("warning: {}", escaped(warning))),
    );
    _ = writeln!(xml, "      <system-out>{}</system-out>", remarks.join("\n"));
    xml + "    </testcase>\n"
}

/// Over all its cases.
fn seconds(result: &SolutionResult) -> f64 {
    // An empty sum of floats is -0.
    result
        .cases
        .iter()
        .fold(0.0, |sum, case| sum + case.wall.0.as_secs_f64())
}
