//! A failure on the page: the case that decided it, then the others whose evidence was kept.

use std::fmt::Write;

use super::{tone_of, tone_of_case};
use crate::compare::{DiffLine, Side};
use crate::report::markup::{escaped, name};
use crate::report::overview;
use crate::results::{Evidence, Explanation, SolutionResult};
use crate::verdict::Verdict;

/// Open, unless the failure was expected.
pub fn details(result: &SolutionResult) -> String {
    let heading = format!(
        "<code>{}</code> {}",
        name(&result.name),
        escaped(&overview::headline(result))
    );
    if result.verdict == Verdict::Ac {
        return format!("<p class=\"remark bad\">{heading}</p>\n");
    }
    let mut html = format!(
        "<details class=\"failure {}\"{}><summary>{heading}</summary>\n",
        tone_of(result.standing()),
        if result.ok { "" } else { " open" },
    );
    if !result.message.is_empty() {
        _ = writeln!(html, "<pre>{}</pre>", escaped(&result.message));
    }
    html.extend(result.explanation.as_ref().map(explanation));
    html.extend(
        result
            .deciding_case()
            .and_then(|case| case.evidence.as_deref())
            .map(evidence),
    );
    html.extend(
        result
            .rerun
            .as_deref()
            .map(|command| panel("again", &escaped(command))),
    );
    for (index, case) in result.cases.iter().enumerate() {
        if let Some(kept) = &case.evidence
            && result.deciding_case != Some(index)
        {
            _ = writeln!(
                html,
                "<details class=\"{}\"><summary>{}</summary>\n{}</details>",
                tone_of_case(case),
                escaped(&case.headline()),
                evidence(kept)
            );
        }
    }
    html + "</details>\n"
}

fn explanation(explanation: &Explanation) -> String {
    let mut html = format!("<p><b>Cause:</b> {}</p>\n", escaped(&explanation.cause));
    if let (Some(file), Some(line), Some(code)) =
        (&explanation.file, explanation.line, &explanation.code)
    {
        html += &panel(&format!("{}:{line}", escaped(file)), &escaped(code));
    }
    if !explanation.warnings.is_empty() {
        html += &panel("warnings", &escaped(&explanation.warnings.join("\n")));
    }
    html
}

fn evidence(evidence: &Evidence) -> String {
    let Some(sub_test) = &evidence.sub_test else {
        return panels(evidence);
    };
    let shown = panels(sub_test.evidence.as_deref().unwrap_or(evidence));
    format!("<p>{}</p>\n{shown}", escaped(&sub_test.headline()))
}

fn panels(evidence: &Evidence) -> String {
    let text = |lines: &[String]| escaped(&lines.join("\n"));
    let panels = [
        ("input", text(&evidence.input)),
        ("output", text(&evidence.output)),
        (
            "transcript (&gt; solution, &lt; interactor)",
            text(&evidence.transcript),
        ),
        (
            "diff (− expected, + got)",
            evidence.diff.iter().map(diff_line).collect(),
        ),
        ("stderr", text(&evidence.stderr)),
    ];
    let panels = panels.iter().filter(|(_, html)| !html.is_empty());
    let panels: String = panels.map(|(caption, html)| panel(caption, html)).collect();
    let hint = evidence
        .hint
        .as_deref()
        .map(|hint| format!("<p><b>Hint:</b> {}</p>\n", escaped(hint)));
    format!(
        "<div class=\"panels\">\n{panels}</div>\n{}",
        hint.unwrap_or_default()
    )
}

/// Both parts are HTML. A browser drops one line break after `<pre>`, which must not be the text's.
fn panel(caption: &str, content: &str) -> String {
    format!("<figure><figcaption>{caption}</figcaption><pre>\n{content}</pre></figure>\n")
}

fn diff_line(line: &DiffLine) -> String {
    let (class, sign) = match line.side {
        Side::Both => ("", ' '),
        Side::Expected => (" expected", '−'),
        Side::Actual => (" actual", '+'),
        Side::Note => (" faint", ' '),
    };
    let marked =
        (!line.marked.is_empty()).then(|| format!("<mark>{}</mark>", escaped(&line.marked)));
    format!(
        "<span class=\"line{class}\"><span class=\"gutter\">{:>3} {sign} </span>{}{}{}\n</span>",
        line.number
            .map(|number| number.to_string())
            .unwrap_or_default(),
        escaped(&line.before),
        marked.unwrap_or_default(),
        escaped(&line.after),
    )
}
