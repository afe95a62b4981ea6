//! A Kattis package: the problem that would be judged in place, written as one of ours.

use std::path::Path;

use anyhow::Result;

use super::code::Code;
use super::draft::{CheckTable, written_time};
use super::{Draft, Timer, slug};
use crate::language::{Languages, Source};
use crate::path::UserPath;
use crate::workspace::{Data, Problem, Solution, Tree, Workspace};

pub fn draft(workspace: &Workspace, tree: &Tree, name: &str, timer: Timer<'_>) -> Result<Draft> {
    let mut draft = Draft::new(slug(name));
    let mut problem = workspace.read_package(tree, &mut draft.notices)?;
    problem.id.clone_from(&draft.id);
    let left_out = problem.left_out.iter().map(|it| format!("left out: {it}"));
    draft.notices.extend(left_out);
    if let Some(obstacle) = obstacle(&problem) {
        draft.notices.push(format!(
            "{obstacle}, which problem.toml cannot say, so it stays a Kattis package"
        ));
        copy_as_it_is(&problem, tree, &mut draft)?;
        return Ok(draft);
    }
    timer(&mut problem)?;

    draft.manifest.check = Some(check_table(&problem, tree, &mut draft)?);
    let manifest = &mut draft.manifest;
    manifest.title = problem.title;
    manifest.set_limits(Some(problem.limits.time), Some(problem.limits.memory));
    manifest.output_limit = Some(problem.limits.output.exactly());
    manifest.trim_input = Some(false);
    if let Some(statement) = &problem.statement {
        let text = draft.take_in(tree, statement)?;
        draft.set_statement(&text.unwrap_or_default());
    }
    let settings = problem.read_from.iter().filter(|path| path.is_file());
    draft.read.extend(settings.cloned());
    let is_settings = |file: &UserPath| file.extension().is_some_and(|end| end == "yaml");
    (draft.read).extend(tree.files("data")?.into_iter().filter(is_settings));
    for case in problem.cases {
        if let Some(fault) = &case.fault {
            let notice = format!("{fault}: `arbiter add PROBLEM --fill` writes it");
            draft.notices.push(notice);
        }
        draft.add_case(&case.name, case.input, case.answer)?;
    }
    for solution in &problem.solutions {
        add_solution(solution, tree, &workspace.languages, &mut draft)?;
    }
    Ok(draft)
}

/// What keeps it from being written in our own form.
fn obstacle(problem: &Problem) -> Option<&'static str> {
    if problem.check.programs().len() > 1 {
        Some("it has several output validators")
    } else if problem.cases.iter().any(|case| case.check.is_some()) {
        Some("its validator's flags differ from case to case")
    } else {
        None
    }
}

/// Takes the parts of the package that judging reads.
fn copy_as_it_is(problem: &Problem, tree: &Tree, draft: &mut Draft) -> Result<()> {
    let mut files = Vec::from_iter(problem.statement.clone());
    for name in ["problem.yaml", ".timelimit", "domjudge-problem.ini"] {
        files.extend(Some(tree.path(name)?).filter(|file| file.is_file()));
    }
    for folder in [
        "data",
        "submissions",
        "output_validator",
        "output_validators",
    ] {
        files.extend(tree.files(folder)?);
    }
    add_helpers(files, tree, draft);
    draft.is_package = true;
    Ok(())
}

fn add_helpers(files: Vec<UserPath>, tree: &Tree, draft: &mut Draft) {
    let named = |file: UserPath| (tree.name_of(&file).into(), Data::File(file));
    draft.helpers.extend(files.into_iter().map(named));
}

/// Also adds the validator's files to the draft.
fn check_table(problem: &Problem, tree: &Tree, draft: &mut Draft) -> Result<CheckTable> {
    let check = &problem.check;
    let mut bring = |source: &Source| -> Result<String> {
        let name = tree.name_of(&source.path);
        // A validator of one file may include the headers beside it.
        let top = name.split('/').next().unwrap_or_default();
        add_helpers(tree.files(top)?, tree, draft);
        Ok(name)
    };
    let program = problem
        .check
        .programs()
        .first()
        .map(&mut bring)
        .transpose()?;
    let interactor = problem.flow.interactor().map(bring).transpose()?;
    let has_programs = program.is_some() || interactor.is_some();
    Ok(CheckTable {
        mode: "kattis",
        any_order: None,
        tolerance: None,
        program,
        interactor,
        args: check.args.clone(),
        time_limit: has_programs.then(|| written_time(check.time_limit)),
    })
}

/// In a workspace each source file is a solution, so a folder may have only one, and headers.
fn add_solution(
    solution: &Solution,
    tree: &Tree,
    languages: &Languages,
    draft: &mut Draft,
) -> Result<()> {
    let mut files = tree.files(&solution.source.path)?;
    files.extend(Some(solution.source.path.clone()).filter(|path| path.is_file()));
    files.retain(|file| languages.of_file(file).is_some());
    let language = &solution.source.language;
    let path = match <[_; 1]>::try_from(files) {
        Ok([path]) if language.owns(&path) || path == solution.source.path => path,
        _ => {
            let name = &solution.name;
            let notice = format!("left out (not one source file): {name}");
            draft.notices.push(notice);
            return Ok(());
        }
    };
    let name = tree.name_of(&path).replacen("submissions/", "", 1);
    let neighbours = tree.entries(path.with_file_name(""))?;
    draft.add_solution_headers(&Path::new(&name).with_file_name(""), neighbours);
    let source = Source {
        path,
        language: language.clone(),
    };
    draft.add_solution(&name, Code::read(&source)?, &solution.expectation)?;
    draft.read.insert(source.path);
    if solution.expectation.should_pass() {
        draft.manifest.reference.get_or_insert(name);
    }
    Ok(())
}
