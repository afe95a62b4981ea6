//! Bundles a solution, judges that text on the samples, and hands it to the user's browser.
//!
//! Sites no longer let a program log in, so nothing here talks to one.

mod desktop;
mod site;

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

pub use self::desktop::Terminal;

use self::site::Page;
use super::bundle::{Bundled, bundle};
use super::{Context, Selection, judge};
use crate::build::Program;
use crate::event::{Activity, Event, Submitted};
use crate::import::{Delivery, Listener, Submission};
use crate::results::Report;
use crate::verdict::Expectation;
use crate::workspace::{Case, Plan, Solution};

/// The extension asks every three seconds.
const WAIT_FOR_EXTENSION: Duration = Duration::from_secs(5);
/// For a port that is forwarded to the extension's.
const PORT_VARIABLE: &str = "ARBITER_SUBMIT_PORT";

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub selection: Selection,
    /// Hand it over whatever the samples say.
    pub force: bool,
    /// Leave it to the user to paste, even where the extension could submit it.
    pub paste: bool,
}

pub struct Outcome {
    /// Of the samples.
    pub report: Report,
    /// `None` if it was refused.
    pub submitted: Option<Submitted>,
}

impl Request {
    pub fn run(&self, cx: Context<'_>, terminal: Terminal<'_>) -> Result<Outcome> {
        let plan = self.selection.load_one(cx)?;
        let original = &plan.solutions[0];
        let bundled = bundle(cx, &plan.problem, &original.source)?;
        if let Err(lack) = check_crates(&plan, &bundled) {
            ensure!(self.force, "{lack}. --force submits it all the same");
            cx.notice(lack);
        }
        let report = self.judge(cx, &plan, &bundled)?;
        let submitted =
            (report.ok || self.force).then(|| self.hand_over(cx, &plan, &bundled, terminal));
        let submitted = submitted.transpose()?;
        if let Some(submitted) = &submitted {
            cx.send(Event::Submitted(submitted.clone()));
        }
        Ok(Outcome { report, submitted })
    }

    /// On the samples or, where no case is called one, on all.
    fn judge(&self, cx: Context<'_>, plan: &Plan, bundled: &Bundled) -> Result<Report> {
        let original = &plan.solutions[0];
        let solution = Solution {
            source: bundled.source.clone(),
            // A solution that is meant to fail is no more fit to submit for that.
            expectation: Expectation::default(),
            ..original.clone()
        };
        let mut plan = plan.clone().with_solutions(vec![solution]);
        if plan.cases.iter().any(Case::is_sample) {
            plan.cases.retain(Case::is_sample);
            plan.left_out.clear();
        }
        let request = judge::Request {
            selection: self.selection.clone(),
            ..judge::Request::default()
        };
        request.judge(cx, &[plan])
    }

    fn hand_over(
        &self,
        cx: Context<'_>,
        plan: &Plan,
        bundled: &Bundled,
        terminal: Terminal<'_>,
    ) -> Result<Submitted> {
        cx.cancel.check()?;
        let copied = desktop::copy(&bundled.text, terminal);
        let page = plan.problem.url.as_deref().and_then(Page::of);
        let target = page.as_ref().and_then(|page| page.for_extension.as_ref());
        let standard = bundled.program.as_ref().ok().and_then(|it| it.standard());
        let language = &bundled.source.language.name;
        let submission = target.filter(|_| !self.paste).and_then(|target| {
            Some(Submission {
                url: &target.url,
                problem_name: &target.name,
                source_code: &bundled.text,
                language_id: target.language_id(language, &standard.unwrap_or_default())?,
            })
        });
        let sent = submission.map_or(Ok(false), |it| offer(cx, &it))?;
        let page = page.map(|page| page.submit);
        Ok(Submitted {
            problem: plan.problem.id.clone(),
            solution: plan.solutions[0].path.clone(),
            file: bundled.file.to_path_buf(),
            copied,
            sent,
            opened: !sent && page.as_deref().is_some_and(desktop::open),
            page,
        })
    }
}

/// A bundle leaves crates from a registry to the site, so it builds here and may not there.
fn check_crates(plan: &Plan, bundled: &Bundled) -> Result<(), String> {
    let page = plan.problem.url.as_deref().and_then(Page::of);
    match (page, bundled.program.as_ref().map(Program::crates)) {
        (Some(page), Ok(crates @ [_, ..])) if page.lacks_crates => Err(format!(
            "it uses {}, and the site has no crates, so it would not compile there",
            crates.join(" and ")
        )),
        _ => Ok(()),
    }
}

/// Whether cph-submit came for it.
fn offer(cx: Context<'_>, submission: &Submission<'_>) -> Result<bool> {
    const GLANCE: Duration = Duration::from_millis(25);
    let port = match std::env::var(PORT_VARIABLE) {
        Ok(port) => (port.parse()).with_context(|| format!("{PORT_VARIABLE} is no port"))?,
        Err(_) => Listener::SUBMIT_PORT,
    };
    let outbox = cx.session.outbox();
    let offer = outbox.offer(port, submission)?;
    cx.send(Event::Progress(Activity::Offering));
    let (started, mut listener) = (Instant::now(), None);
    while !offer.is_taken() && !cx.cancel.is_raised() && started.elapsed() < WAIT_FOR_EXTENSION {
        // If the port is held by another arbiter, that one answers, for as long as it stays.
        listener = listener.or_else(|| Listener::open(&[port], &outbox).ok());
        match listener.as_ref().and_then(Listener::arrived) {
            Some(Delivery::Refused(why)) => cx.notice(format!("a request was refused: {why}")),
            _ => std::thread::sleep(GLANCE),
        }
    }
    if offer.close() {
        return Ok(true);
    }
    cx.cancel.check()?;
    cx.notice(match listener {
        Some(_) => "the cph-submit extension did not ask for it: --paste saves the wait".to_owned(),
        None => format!(
            "the cph-submit extension did not ask for it, or asked whatever holds port {port}: \
             cph or CP Editor, perhaps"
        ),
    });
    Ok(false)
}
