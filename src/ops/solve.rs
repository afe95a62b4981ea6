//! Runs a solution on a downloaded input and writes the output, for a contest such as Meta Hacker
//! Cup, where contestants run the tests themselves.

use anyhow::{Result, ensure};

use super::run::Run;
use super::{Context, Selection, Stdin};
use crate::exec::Echo;
use crate::path::UserPath;
use crate::units::{Bytes, Limits, Time};
use crate::verdict::Verdict;
use crate::workspace::{Case, Change, Data};

/// The site has no limits. These only keep a broken solution from taking the whole machine.
const LIMITS: Limits = Limits {
    time: Time::seconds(24 * 3600),
    memory: Bytes::mib(4096),
    output: Bytes::mib(1024),
};

pub fn solve(
    cx: Context<'_>,
    selection: &Selection,
    input: &UserPath,
    stdin: &dyn Stdin,
    stderr: Echo<'_>,
) -> Result<Verdict> {
    ensure!(input.is_file(), "{input} is not a file");
    ensure!(
        !input.has_extension("zip"),
        "{input} is an archive: unpack it, with the password that the site shows"
    );
    let (runner, given) = (&mut cx.runner(), &selection.overrides);
    let Some(mut run) = Run::prepare(cx, runner, selection, stdin, given.profile)? else {
        return Ok(Verdict::Ce);
    };
    ensure!(
        run.plan.problem.flow.is_batch(),
        "an interactive or multi-pass problem has no output file"
    );
    run.prepared.limits = LIMITS.with(given.time_limit, given.memory_limit, given.output_limit);
    let (case, mut output) = (
        Case::new(input.name(), Data::File(input.clone()), None),
        Vec::new(),
    );
    let result = (run.prepared).produce(runner, &case, &mut output, Some(stderr))?;
    let verdict = run.report(cx, result, &case)?;
    let file = output_file(input);
    let unwritten = match file.exists() {
        true => format!("{file} was not written, and still has the output of an earlier run"),
        false => format!("{file} was not written"),
    };
    if verdict != Verdict::Ac {
        cx.notice(unwritten);
        return Ok(verdict);
    }
    ensure!(
        !output.trim_ascii().is_empty(),
        "it printed nothing, so {unwritten}"
    );
    let mut change = Change::default();
    change.replace(file.clone(), Some(Data::Bytes(output.into())))?;
    change.apply()?;
    cx.notice(format!("wrote {file}"));
    Ok(verdict)
}

/// `a_upload.txt` for `a_input.txt`. With `output` in its name, it would be taken for the answer.
fn output_file(input: &UserPath) -> UserPath {
    let stem = input.stem();
    let stem = stem
        .strip_suffix("input")
        .unwrap_or(&stem)
        .trim_end_matches(['_', '-', '.']);
    let name = format!("{stem}_upload.txt");
    input.folder().join(name.trim_start_matches('_'))
}
