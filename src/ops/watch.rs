//! Judges again whenever something that the verdict depends on is saved.
//!
//! It compares listings of the files rather than subscribing to events. That sees a save by
//! rename as it sees any other, and works on network and WSL file systems, which send no events.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::judge::Request;
use super::{Context, Purpose, Session};
use crate::cancel::Cancel;
use crate::event::Event;
use crate::results::Report;
use crate::workspace::{Inputs, Origin, Plan, Stamp};

const POLL: Duration = Duration::from_millis(60);

/// A solution's path and a case's name.
type LastFailure = Option<(String, String)>;

/// Hands each round's report to `deliver`. Ends only when cancelled, or if there is nothing to
/// watch in the first place.
pub fn watch(
    cx: Context<'_>,
    request: &Request,
    deliver: &dyn Fn(&Report) -> Result<()>,
) -> Result<()> {
    let selection = &request.selection;
    let mut watched = inputs(cx.session, &selection.load(cx.quiet(), Purpose::Judge)?)?;
    let mut last_failure = None;
    loop {
        // The listing comes before the reading, so that no save can fall between the two.
        let listing = watched.stamps();
        // The loader's events wait until the last round has been cleared away.
        let (round, held) = (cx.cancel.child(), Mutex::new(Vec::new()));
        let target = selection.targets.first().map(|target| &**target);
        let loaded = Session::open(&cx.session.invocation, target).and_then(|session| {
            let hold = |event| held.lock().unwrap().push(event);
            let plans = session.run(&hold, &round, |cx| selection.load(cx, Purpose::Judge))?;
            Ok((inputs(&session, &plans)?, session, plans))
        });
        let loaded = match loaded {
            Ok((now, ..)) if now != watched => {
                watched = now;
                continue;
            }
            loaded => loaded,
        };
        cx.send(Event::Restarted);
        (held.into_inner().unwrap().into_iter()).for_each(|event| cx.send(event));
        thread::scope(|scope| {
            scope.spawn(|| cancel_on_change(&watched, &listing, &round));
            let judged = loaded.and_then(|(_, session, plans)| {
                session.run(cx.sink, &round, |cx| {
                    let (report, is_same) = judge_round(cx, request, plans, &mut last_failure)?;
                    deliver(&report).map(|()| is_same)
                })
            });
            if !round.is_raised() {
                let is_same_failure = judged.inspect_err(|error| cx.error(error)).unwrap_or(false);
                cx.send(Event::Watching { is_same_failure });
            }
        });
        cx.cancel.check()?;
    }
}

/// What the verdicts depend on, and the folders where a new solution would appear.
pub fn inputs(session: &Session, plans: &[Plan]) -> Result<Inputs> {
    let workspace = &session.workspace;
    let mut inputs = Inputs::of(workspace, &session.builder, plans)?;
    for Plan { problem, .. } in plans {
        if let Origin::Package { folder, .. } = &problem.origin {
            inputs.add_tree(&folder.join("submissions"));
        }
        if problem.address().is_some() && workspace.has_problem(&problem.id) {
            inputs.add_tree(&workspace.folders(&problem.id)?.solutions);
        }
    }
    Ok(inputs)
}

/// Tries the last failure by itself, and the rest only once that is mended. Says if it is not.
fn judge_round(
    cx: Context<'_>,
    request: &Request,
    mut plans: Vec<Plan>,
    last: &mut LastFailure,
) -> Result<(Report, bool)> {
    if let Some((path, case)) = last {
        for plan in &mut plans {
            plan.solutions.sort_by_key(|other| other.path != *path);
            plan.cases.sort_by_key(|other| other.name != *case);
        }
        let is_last = |plan: &&Plan| {
            plan.solutions[0].path == *path && plan.cases.first().is_some_and(|it| it.name == *case)
        };
        if let Some(plan) = plans.iter().find(is_last) {
            let retry = [plan
                .clone()
                .with_solutions(plan.solutions[..1].into())
                .with_cases(plan.cases[..1].into())];
            if !cx.quiet().judge().run(&retry)?.ok
                && let report = request.judge(cx, &retry)?
                && !report.ok
            {
                return Ok((report, true));
            }
        }
    }
    let report = request.judge(cx, &plans)?;
    *last = (report.solutions().filter(|it| !it.ok && it.should_pass()))
        .find_map(|result| Some((result.path.clone(), result.deciding_case()?.name.clone())));
    Ok((report, false))
}

/// Returns when the files have changed and then held still, or the round is cancelled from outside.
fn cancel_on_change(watched: &Inputs, listing: &BTreeSet<Stamp>, round: &Cancel) {
    let look = || {
        let started = Instant::now();
        let listing = watched.stamps();
        // A huge folder is looked at less often, to leave the machine to the solutions.
        thread::sleep(POLL.max(started.elapsed() * 5));
        listing
    };
    let mut seen = look();
    while seen == *listing {
        if round.is_raised() {
            return;
        }
        seen = look();
    }
    round.raise();
    for _ in 0..10 {
        if std::mem::replace(&mut seen, watched.stamps()) == seen {
            return;
        }
        thread::sleep(POLL);
    }
}
