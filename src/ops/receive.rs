//! Takes a problem from Competitive Companion as far as a solution to start on, in a workspace or
//! among lone files.

use anyhow::Result;

use super::import::Options;
use super::{Context, board, load};
use crate::import::{Draft, Task};
use crate::path::UserPath;
use crate::workspace::{Aide, NOT_SOLUTIONS, Problem, write_atomically};

/// Returns the solution. A problem that came before is left as it is.
pub fn receive(cx: Context<'_>, task: &Task, language: Option<&str>) -> Result<UserPath> {
    let workspace = cx.workspace();
    let options = Options {
        language: Some(workspace.language_or_default(language)?.name.clone()),
        ..Options::default()
    };
    let (id, file) = if workspace.root().is_ok() {
        let mut draft = task.draft()?;
        if !identify(cx, &mut draft) {
            options.install(cx, std::slice::from_ref(&draft))?;
        }
        let file = board::solution_of(cx, &draft.id, language)?;
        (draft.id, file)
    } else {
        alone(cx, task.draft()?, language)?
    };
    if let Some(contest) = task.contest()
        && let Err(error) = workspace.join_contest(contest, &id)
    {
        cx.error(&error);
    }
    Ok(file)
}

/// Gives the draft its id in the workspace, and says whether it is there already. Another problem
/// with the same title makes it take a number.
pub(super) fn identify(cx: Context<'_>, draft: &mut Draft) -> bool {
    let mut numbered = numbered(draft.id.clone());
    while cx.workspace().has_problem(&draft.id) {
        if load::problem(cx, &draft.id).is_ok_and(|known| is_same(&known, draft)) {
            return true;
        }
        draft.id = numbered();
    }
    false
}

/// A problem is known again by its address.
fn is_same(known: &Problem, Draft { manifest, .. }: &Draft) -> bool {
    known.url == manifest.url && (known.url.is_some() || known.title == manifest.title)
}

fn numbered(name: String) -> impl FnMut() -> String {
    let mut number = 1;
    move || {
        number += 1;
        format!("{name}-{number}")
    }
}

/// In a folder named after the problem, or with a number after that if the name is another's.
fn alone(cx: Context<'_>, draft: Draft, language: Option<&str>) -> Result<(String, UserPath)> {
    let workspace = cx.workspace();
    let language = workspace.language_or_default(language)?;
    let template = workspace.template(language, None)?;
    let read = |file: &UserPath| workspace.lone_problem(file, false, &mut Vec::new());
    let (mut id, mut numbered) = (draft.id.clone(), numbered(draft.id.clone()));
    loop {
        let folder = workspace.base.join(&id);
        let named = |stem: &str| folder.join(format!("{stem}.{}", language.extension()));
        // "A. Generator" is no generator.
        let file = match named(&id) {
            _ if language.name == "java" => named("Main"),
            file if Aide::of(&file).is_some() => named("main"),
            file => file,
        };
        if folder.symlink_metadata().is_err() && !NOT_SOLUTIONS.contains(&&*id) {
            draft.install_alone(&folder)?;
            (draft.notices.iter()).for_each(|notice| cx.notice(format!("{id}: {notice}")));
        } else if !read(&file).is_ok_and(|known| is_same(&known, &draft)) {
            id = numbered();
            continue;
        }
        if let Some((own, _)) = workspace.sources_below(&folder).into_iter().next() {
            return Ok((id, own));
        }
        write_atomically(&file, read(&file)?.fill(&template).as_bytes(), false)?;
        return Ok((id, file));
    }
}
