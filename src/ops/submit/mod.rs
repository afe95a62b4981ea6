//! Bundles a solution, judges that text in the site's build, and hands it to the user's browser.
//!
//! Sites no longer let a program log in, so nothing here talks to one.

mod desktop;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub use self::desktop::{Terminal, clipboard};

use super::bundle::{self, Bundled};
use super::{Context, Selection, judge, stress};
use crate::build::Profile;
use crate::event::{Activity, Event, Submitted};
use crate::finding::Finding;
use crate::import::{Delivery, Listener, Submission};
use crate::results::{CaseResult, Report};
use crate::site::{Page, Site, Target};
use crate::units::Bytes;
use crate::verdict::{Expectation, Verdict};
use crate::workspace::{Plan, Solution};

/// The extension asks every three seconds.
const WAIT_FOR_EXTENSION: Duration = Duration::from_secs(5);

#[derive(Default, clap::Args)]
pub struct Request {
    #[arg(skip)]
    pub selection: Selection,
    /// Submit it even if it fails a case or the check, or breaks a rule of the site
    #[arg(long)]
    pub force: bool,
    /// Only copy it and open the page, without the cph-submit extension
    #[arg(long)]
    pub paste: bool,
    /// The user has seen what the check found, and submits all the same.
    #[arg(skip)]
    pub despite_finding: bool,
}

pub struct Outcome {
    pub report: Report,
    /// `None` if it was refused.
    pub submitted: Option<Submitted>,
    /// Why it was refused, if it passes the cases.
    pub finding: Option<Finding>,
    /// It was offered to cph-submit, which did not ask for it.
    pub has_waited: bool,
}

impl Request {
    pub fn run(&self, cx: Context<'_>, terminal: Terminal<'_>) -> Result<Outcome> {
        let mut selection = self.selection.clone();
        selection.cases.clear();
        if std::mem::take(&mut selection.overrides.profile) != Profile::Normal {
            cx.notice("a submission is judged in the site's build, without --local or --sanitize");
        }
        let plan = selection.load_one(cx)?;
        let mut page = plan.problem.url.as_deref().and_then(Page::of);
        let target = page.as_mut().and_then(|page| page.for_extension.take());
        let mut target = target.filter(|_| !self.paste);
        let bundled = build(cx, &plan, target.as_ref())?;
        if let Some(why) = plan.problem.site().and_then(|it| objection(it, &bundled)) {
            let advice = cx.by_flag(". --force copies it all the same", "");
            ensure!(self.force, "{why}{advice}");
            cx.notice(why);
            // The extension does not say whether the site took it.
            target = None;
        }
        let report = judge(cx, selection, &plan, &bundled)?;
        let mut outcome = Outcome {
            report,
            submitted: None,
            finding: None,
            has_waited: false,
        };
        if !self.force && !has_passed(&outcome.report) {
            return Ok(outcome);
        }
        if !self.force && !outcome.report.ok {
            cx.notice("a case with no answer does not stop a submission");
        }
        if let Some(finding) = stress::standing_finding(cx, &plan) {
            if finding.is_failure() && !self.force && !self.despite_finding {
                outcome.finding = Some(finding);
                return Ok(outcome);
            }
            cx.notice(finding.labelled());
        }

        if let Some(site) = plan.problem.site().filter(|site| site.takes_output) {
            let file = plan.solutions[0].source.path.to_string();
            let run = cx.session.command(&["run", &file, "--solve", "FILE"]);
            cx.notice(format!(
                "{} also wants the output for the input that you download: `{run}` writes it",
                site.name
            ));
        }

        cx.cancel.check()?;
        let copied = desktop::copy(&bundled.text, terminal);
        let offer = target.map_or(Ok(Offer::NotMade), |target| send(cx, &target, &bundled))?;
        let sent = offer == Offer::Taken;
        outcome.has_waited = offer == Offer::NotTaken;
        let page = page.map(|page| page.submit);
        let submitted = Submitted {
            problem: plan.problem.id.clone(),
            solution: plan.solutions[0].path.clone(),
            file: bundled.source.path.to_path_buf(),
            copied,
            sent,
            opened: !sent && page.as_deref().is_some_and(desktop::open),
            page,
        };
        cx.send(Event::Submitted(submitted.clone()));
        outcome.submitted = Some(submitted);
        Ok(outcome)
    }
}

/// In a standard that the extension can choose, if it goes to the extension.
fn build(cx: Context<'_>, plan: &Plan, target: Option<&Target>) -> Result<Bundled> {
    let (problem, original) = (&plan.problem, &plan.solutions[0].source);
    let bundle = bundle::join(cx, problem, original)?;
    let bundled = bundle::build(cx, problem, original, &bundle, None)?;
    let (language, standard) = (&original.language.name, standard_of(&bundled));
    let is_known = |flag: &&str| bundled.program.iter().all(|it| it.compiler_has(flag));
    let newer = target.and_then(|it| it.newer_standard(language, &standard));
    let Some(flag) = newer.filter(is_known) else {
        return Ok(bundled);
    };
    cx.notice(format!(
        "the site has no 64-bit compiler for {standard}, so it is built with {flag}{}",
        cx.by_flag(": --paste lets you choose", "")
    ));
    bundle::build(cx, problem, original, &bundle, Some(flag))
}

/// The one that it was built in or, if it does not build, the usual one. Empty if there is none.
fn standard_of(bundled: &Bundled) -> String {
    let standard = match &bundled.program {
        Ok(program) => program.standard(),
        Err(_) => bundled.source.language.standards.first().cloned(),
    };
    standard.unwrap_or_default()
}

/// Why the site would not take a bundle that may build here.
fn objection(site: &Site, bundled: &Bundled) -> Option<String> {
    let (name, size) = (site.name, Bytes(bundled.text.len() as u64));
    if let Some(limit) = site.source_limit.filter(|&limit| size > limit) {
        let size = size.0;
        return Some(format!(
            "it is {size} bytes, and {name} takes at most {limit}"
        ));
    }
    let needs = bundled.needs.join(" and ");
    (site.lacks_libraries && !needs.is_empty())
        .then(|| format!("it uses {needs}, and {name} has only the standard library"))
}

fn judge(cx: Context<'_>, selection: Selection, plan: &Plan, bundled: &Bundled) -> Result<Report> {
    let solution = Solution {
        source: bundled.source.clone(),
        // An `expect: WA` comment does not make a wrong answer fit to submit.
        expectation: Expectation::default(),
        ..plan.solutions[0].clone()
    };
    let request = judge::Request {
        selection,
        ..judge::Request::default()
    };
    request.judge(cx, &[plan.clone().with_solutions(vec![solution])])
}

/// A case with no answer counts against a solution only if it crashes or passes a limit there.
fn has_passed(report: &Report) -> bool {
    let cases = || report.solutions().flat_map(|solution| &solution.cases);
    let is_right = |case: &CaseResult| case.verdict == Verdict::Ac && case.credit.is_none();
    report.ok
        || report.omissions().next().is_none()
            && cases().any(|case| case.is_unanswered)
            && cases().any(is_right)
            && cases().all(|case| is_right(case) || case.is_unanswered)
}

/// Of a submission to cph-submit.
#[derive(PartialEq)]
enum Offer {
    NotMade,
    NotTaken,
    Taken,
}

fn send(cx: Context<'_>, target: &Target, bundled: &Bundled) -> Result<Offer> {
    let (language, standard) = (&bundled.source.language.name, standard_of(bundled));
    let Some(language_id) = target.language_id(language, &standard) else {
        cx.notice(format!(
            "cph-submit cannot choose {} on this site: choose it on the page, and submit {}",
            format!("{language} {standard}").trim_end(),
            bundled.source.path
        ));
        return Ok(Offer::NotMade);
    };
    let submission = Submission {
        url: &target.url,
        problem_name: &target.name,
        source_code: &bundled.text,
        language_id,
    };
    offer(cx, &submission)
}

fn offer(cx: Context<'_>, submission: &Submission<'_>) -> Result<Offer> {
    const POLL: Duration = Duration::from_millis(25);
    let port = Listener::submit_port()?;
    let outbox = cx.session.outbox();
    let offer = outbox.offer(port, submission)?;
    cx.send(Event::Progress(Activity::Offering));
    let (started, mut listener) = (Instant::now(), None);
    while !offer.is_taken() && !cx.cancel.is_raised() && started.elapsed() < WAIT_FOR_EXTENSION {
        // If the port is held by another arbiter, that one answers, for as long as it stays.
        listener = listener.or_else(|| Listener::open(&[port], &outbox).ok());
        match listener.as_ref().and_then(Listener::arrived) {
            Some(Delivery::Refused(why)) => cx.notice(format!("a request was refused: {why}")),
            _ => std::thread::sleep(POLL),
        }
    }
    if offer.close() {
        return Ok(Offer::Taken);
    }
    cx.cancel.check()?;
    cx.notice(match listener {
        Some(_) => format!(
            "the optional cph-submit extension did not ask for it{}",
            cx.by_flag(
                ": --paste saves the wait",
                ", so the next submission will not wait"
            )
        ),
        None => format!(
            "the cph-submit extension did not ask for it, or asked whatever holds port {port}: \
             cph or CP Editor, perhaps"
        ),
    });
    Ok(Offer::NotTaken)
}
