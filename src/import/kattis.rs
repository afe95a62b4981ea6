//! A Kattis package: the problem that would be judged in place, written as one of ours.

use std::path::Path;

use anyhow::{Result, ensure};

use super::draft::{CheckTable, written_size, written_time};
use super::{Draft, Timer, slug};
use crate::language::Source;
use crate::workspace::{Checker, Data, Problem, Tree, Workspace};

pub fn draft(workspace: &Workspace, tree: &Tree, name: &str, timer: Timer<'_>) -> Result<Draft> {
    let mut problem = workspace.read_package(tree)?;
    let mut draft = Draft::new(slug(name));
    problem.id.clone_from(&draft.id);
    draft.manifest.check = Some(check_table(&problem, tree, &mut draft)?);
    timer(&mut problem)?;

    let manifest = &mut draft.manifest;
    manifest.title = problem.title;
    manifest.set_limits(Some(problem.limits.time), Some(problem.limits.memory));
    manifest.output_limit = Some(written_size(problem.limits.output));
    manifest.trim_input = Some(false);
    draft.notices = problem.notices;
    if let Some(statement) = &problem.statement {
        draft.set_statement(&tree.text(statement)?.unwrap_or_default());
    }
    for case in problem.cases {
        if let Some(fault) = &case.fault {
            let notice = format!("{fault}: `arbiter add PROBLEM --fill` writes it");
            draft.notices.push(notice);
        }
        draft.add_case(&case.name, case.input, case.answer)?;
    }
    for solution in &problem.solutions {
        let (name, source) = (&solution.name, &solution.source);
        let is_recognised = workspace.languages.of_file(&source.path).is_some();
        if source.path.is_dir() || !is_recognised {
            draft.notices.push(format!(
                "left out (a solution is one file, with its language's extension): {name}"
            ));
            continue;
        }
        draft.add_solution(name, source, &solution.expectation)?;
        let neighbours = tree.entries(source.path.with_file_name(""))?;
        draft.add_solution_headers(&Path::new(name).with_file_name(""), neighbours);
        if solution.expectation.should_pass() {
            draft.manifest.reference.get_or_insert_with(|| name.clone());
        }
    }
    Ok(draft)
}

/// Also adds the validator's files to the draft.
fn check_table(problem: &Problem, tree: &Tree, draft: &mut Draft) -> Result<CheckTable> {
    const INSTEAD: &str = "which problem.toml cannot say. `arbiter judge DIR` takes it in place";
    let check = &problem.check;
    let checkers = match &check.checker {
        Checker::Programs(sources) => &sources[..],
        Checker::Compare(_) => &[],
    };
    ensure!(
        checkers.len() <= 1,
        "it has several output validators, {INSTEAD}"
    );
    ensure!(
        problem.cases.iter().all(|case| case.args.is_none()),
        "its validator's flags differ from case to case, {INSTEAD}"
    );
    let mut bring = |source: &Source| -> Result<String> {
        let name = tree.name_of(&source.path);
        // A validator of one file may include the headers beside it.
        let top = name.split('/').next().unwrap_or_default();
        for file in tree.files(top)? {
            let name = tree.name_of(&file);
            draft.helpers.insert(name.into(), Data::File(file));
        }
        Ok(name)
    };
    let program = checkers.first().map(&mut bring).transpose()?;
    let interactor = check.interactor.as_ref().map(bring).transpose()?;
    let has_programs = program.is_some() || interactor.is_some();
    Ok(CheckTable {
        mode: "kattis",
        program,
        interactor,
        args: check.args.clone(),
        time_limit: has_programs.then(|| written_time(check.time_limit)),
    })
}
