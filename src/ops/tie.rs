//! The loader's rule for which problem a source file belongs to.

use anyhow::{Context as _, Result, bail};

use super::Context;
use super::load::Found;
use crate::path::UserPath;
use crate::practice;
use crate::workspace::{Catalogue, Markers, Problem, Tests, package_of};

/// The first of: the contest's or the problem's folder that it is in; what its markers name; the
/// tests near it, which are looked for if `search` is set.
pub(super) fn problem_of(
    cx: Context<'_>,
    catalogue: &Catalogue<'_>,
    file: &UserPath,
    search: bool,
) -> Result<Found> {
    let workspace = cx.workspace();
    let by_folder = workspace.problem_of(file);
    let set_up = by_folder.clone().filter(|id| workspace.is_set_up(id));
    let package = || package_of(file).map(|it| it.to_string_lossy().into_owned());
    if let Some(problem) = (practice::problem_of(workspace, file)?.or(set_up)).or_else(package) {
        return Found::new(cx, &problem);
    }
    let markers = Markers::of(file)?;
    let lone = |search| {
        let mut notices = Vec::new();
        let problem = workspace.lone_problem(file, search, &mut notices)?;
        anyhow::Ok(Found::of(problem, notices))
    };
    let named = markers.problem().and_then(|name| catalogue.find(name));
    let mut found = match (named, &markers.tests) {
        (Some(id), _) => Found::new(cx, &id)?,
        (None, Some(Tests::Standalone)) if search => {
            Found::of(workspace.standalone_problem(file), Vec::new())
        }
        (None, Some(Tests::Folder(folder))) if search => {
            let (mut found, folder) = (lone(false)?, file.folder().join(folder));
            (found.problem).use_tests(workspace, &folder, &mut found.notices)?;
            found
        }
        (None, Some(Tests::External)) if search => {
            bail!("{file} is marked UNITTEST, whose result only its own test runner knows")
        }
        (None, Some(Tests::Problem(name))) if search => {
            return Err(catalogue.lack_of(name).context(file.to_string()));
        }
        (None, _) => {
            let found = lone(search)?;
            match (markers.problem(), by_folder) {
                _ if !found.problem.cases.is_empty() || found.problem.is_interactive() => found,
                (_, Some(id)) => Found::new(cx, &id)?,
                (Some(name), None) if search => {
                    return Err(catalogue.lack_of(name).context(file.to_string()));
                }
                _ => found,
            }
        }
    };
    let address = markers.problem().filter(|name| name.contains("://"));
    found.problem.url = found.problem.url.or(address.map(str::to_owned));
    (markers.apply(&mut found.problem, workspace)).with_context(|| file.to_string())?;
    found.markers = markers;
    Ok(found)
}

/// For `PROBLEM FILE`: the file's settings count if its markers are for that problem.
pub(super) fn apply_markers(cx: Context<'_>, problem: &mut Problem, file: &UserPath) -> Result<()> {
    let (workspace, markers) = (cx.workspace(), Markers::of(file)?);
    let named = markers
        .problem()
        .and_then(|it| Catalogue::of(workspace).find(it));
    if named.as_ref() == Some(&problem.id) {
        markers
            .apply(problem, workspace)
            .with_context(|| file.to_string())?;
    }
    Ok(())
}
