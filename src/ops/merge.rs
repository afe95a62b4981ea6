//! Joins the JSON reports of shards into the report of the whole run.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::Value;

use crate::exec::Containment;
use crate::path::UserPath;
use crate::results::{ProblemResult, Report, Shard, Standing};
use crate::text;

/// `files` are those of every shard, in any order.
pub fn merge(files: &[UserPath]) -> Result<Report> {
    let parts = files.iter().map(ShardReport::read);
    Ok(join(complete_set(parts.collect::<Result<_>>()?)?))
}

/// One shard's report.
struct ShardReport {
    file: String,
    shard: Shard,
    report: Report,
}

impl ShardReport {
    fn read(path: &UserPath) -> Result<Self> {
        let file = path.to_string();
        let foreign = || format!("{file} is not a JSON report of `arbiter verify --shard`");
        let mut json: Value = serde_json::from_str(&text::read(path)?).with_context(foreign)?;
        let version = json["version"].as_u64().with_context(foreign)?;
        ensure!(
            version == u64::from(Report::VERSION),
            "{file} is a report of version {version}: merge it with the arbiter that wrote it"
        );
        make_printable(&mut json);
        let mut report: Report = serde_json::from_value(json).with_context(foreign)?;
        let shard = report.options.shard.take();
        let shard = shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .with_context(foreign)?;

        let share = (shard.index - 1..shard.solutions)
            .step_by(shard.count)
            .len();
        let held = report.solutions().count();
        let may_have_failed_fast =
            report.count(Standing::Failed) + report.count(Standing::Unjudged) > 0;
        ensure!(
            held == share || held < share && may_have_failed_fast,
            "{file} is damaged: it should have {share} of the solutions and has {held}. \
             Run its shard again"
        );
        Ok(Self {
            file,
            shard,
            report,
        })
    }

    /// How it shows that `other` is from another run, if it does.
    fn mismatch(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (&self.report.options, &other.report.options);
        let differences = [
            (
                self.shard.count != other.shard.count,
                format!(
                    "one is of {} shards and the other of {}",
                    self.shard.count, other.shard.count
                ),
            ),
            (
                ours.changed_since != theirs.changed_since,
                "they differ in --changed".into(),
            ),
            (
                ours.sanitized != theirs.sanitized,
                "they differ in --sanitize".into(),
            ),
            (
                ours.needs_every_toolchain != theirs.needs_every_toolchain,
                "they differ in --skip-missing".into(),
            ),
            (
                self.shard.fingerprint != other.shard.fingerprint
                    || self.shard.solutions != other.shard.solutions,
                "they differ in their solutions, tests, limits or version of arbiter".into(),
            ),
        ];
        differences
            .into_iter()
            .find_map(|(differs, how)| differs.then_some(how))
    }
}

/// Reports trust messages and evidence to be safe to print, which a file's word cannot vouch for.
/// Names are left as they are: reports never trust those.
fn make_printable(json: &mut Value) {
    const NAMES: [&str; 5] = ["id", "title", "name", "path", "expected"];
    match json {
        Value::String(string) => *string = text::visible_lines(&*string),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(key, _)| !NAMES.contains(&key.as_str()))
            .for_each(|(_, value)| make_printable(value)),
        _ => {}
    }
}

/// The reports in their shards' order, if they are all of one run and each is there once.
fn complete_set(parts: Vec<ShardReport>) -> Result<Vec<Report>> {
    const MOST_NAMED: usize = 10;
    let first = &parts[0];
    let count = first.shard.count;
    let mut files = BTreeMap::new();
    for part in &parts {
        if let Some(how) = first.mismatch(part) {
            bail!(
                "{} and {} are not from the same run: {how}. \
                 Run every shard on one commit, with the same flags",
                first.file,
                part.file
            );
        }
        let index = part.shard.index;
        if let Some(earlier) = files.insert(index, &part.file) {
            bail!(
                "shard {index}/{count} is given twice, as {earlier} and as {}",
                part.file
            );
        }
    }
    if files.len() < count {
        let missing = (1..=count).filter(|index| !files.contains_key(index));
        let mut names: Vec<_> = missing
            .take(MOST_NAMED)
            .map(|index| format!("{index}/{count}"))
            .collect();
        names.extend((count - files.len() > MOST_NAMED).then(|| "…".to_owned()));
        bail!(
            "missing shard {}: give the report of every shard",
            names.join(", ")
        );
    }
    let by_index: BTreeMap<_, _> = parts
        .into_iter()
        .map(|part| (part.shard.index, part.report))
        .collect();
    Ok(by_index.into_values().collect())
}

/// Takes the solutions back in the order in which they were dealt.
fn join(reports: Vec<Report>) -> Report {
    let everywhere =
        |has: fn(Containment) -> bool| reports.iter().all(|report| has(report.containment));
    let containment = Containment {
        namespaces: everywhere(|it| it.namespaces),
        landlock: everywhere(|it| it.landlock),
        seccomp: everywhere(|it| it.seccomp),
        procfs: everywhere(|it| it.procfs),
    };
    // The shards ran side by side.
    let wall = reports
        .iter()
        .map(|report| report.wall)
        .max()
        .unwrap_or_default();
    let options = reports[0].options.clone();
    // Most of it is the same in every shard.
    let mut left_out = Vec::new();
    for item in reports.iter().flat_map(|report| &report.left_out) {
        if !left_out.contains(item) {
            left_out.push(item.clone());
        }
    }

    let mut dealt = Vec::new();
    for report in reports {
        let hand = report.problems.into_iter().flat_map(|mut problem| {
            let solutions = std::mem::take(&mut problem.solutions);
            solutions
                .into_iter()
                .map(move |solution| (problem.clone(), solution))
        });
        dealt.extend(hand.enumerate());
    }
    dealt.sort_by_key(|&(round, _)| round);
    let mut problems: Vec<ProblemResult> = Vec::new();
    for (_, (problem, solution)) in dealt {
        match problems.last_mut().filter(|last| last.id == problem.id) {
            Some(last) => last.solutions.push(solution),
            None => problems.push(ProblemResult {
                solutions: vec![solution],
                ..problem
            }),
        }
    }
    Report::new(problems, containment, wall)
        .without(left_out)
        .under(options)
}
