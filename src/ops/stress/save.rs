//! Keeps a failing input as a test: at once, or when the user has seen that it is allowed.

use std::fs;

use anyhow::{Context as _, Result};

use super::notes;
use crate::ops::{Context, Selection, failure};
use crate::os::Resolve;
use crate::path::UserPath;
use crate::workspace::{Case, Cleaning, Overrides, Plan, write_atomically};

/// The input fails under `overrides`. Returns the name of the case that holds it, which may have
/// been there before.
pub fn save(cx: Context<'_>, plan: &Plan, failing: &Case, overrides: &Overrides) -> Result<String> {
    let (problem, solution) = (&plan.problem, &plan.solutions[0]);
    let (input, answer) = texts(failing, problem.cleaning())?;
    let (case, written) = match problem.case_with_input(&input) {
        Some(known) => (known.name.clone(), Vec::new()),
        None => {
            let place = problem.place_next_case_of(
                cx.workspace(),
                &solution.source.path,
                Case::FROM_STRESS,
            )?;
            (place.name.clone(), place.write(&input, answer.as_deref())?)
        }
    };
    let rerun = failure::command(cx, "run", plan, solution, Some(&case), overrides);
    cx.saved(&case, written, Some(rerun));
    Ok(case)
}

/// Puts the input in the cache, and returns the command that calls [`save_last`].
pub fn remember(
    cx: Context<'_>,
    plan: &Plan,
    failing: &Case,
    overrides: &Overrides,
) -> Result<String> {
    let (input, answer) = texts(failing, Cleaning::None)?;
    let texts = (
        String::from_utf8(input)?,
        answer.map(String::from_utf8).transpose()?,
    );
    write_atomically(&note(cx, plan), &serde_json::to_vec(&texts)?, true)?;
    let command = failure::command(cx, "stress", plan, &plan.solutions[0], None, overrides);
    Ok(command + " --save-last")
}

pub fn save_last(cx: Context<'_>, selection: &Selection) -> Result<()> {
    let plan = selection.load_one(cx)?;
    let json = fs::read(note(cx, &plan)).ok().with_context(|| {
        let name = &plan.solutions[0].name;
        format!("stress has shown no guessed input for {name}: run it without --save-last")
    })?;
    let (input, answer): (String, Option<String>) = serde_json::from_slice(&json)?;
    let case = Case::new(
        "",
        input.as_bytes().into(),
        answer.map(|it| it.as_bytes().into()),
    );
    save(cx, &plan, &case, &selection.overrides).map(drop)
}

fn texts(case: &Case, cleaning: Cleaning) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let answer = case.answer.as_ref().map(|it| it.read(cleaning));
    Ok((case.input.read(cleaning)?, answer.transpose()?))
}

fn note(cx: Context<'_>, plan: &Plan) -> UserPath {
    let (id, file) = (&plan.problem.id, &plan.solutions[0].source.path);
    notes::path(cx, &("guessed input", id, file.resolve().ok()))
}
