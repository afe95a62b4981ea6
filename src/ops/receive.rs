//! Takes a problem from Competitive Companion or LeetCode as far as a solution to start on, in a
//! workspace or among lone files.

use anyhow::Result;

use super::import::{Options, page};
use super::{Context, board, load};
use crate::import::{Declaration, Draft, Page, Task};
use crate::language::Language;
use crate::path::UserPath;
use crate::workspace::{Aide, NOT_SOLUTIONS, Problem, write_atomically};

/// Returns the solution. A problem that came before is left as it is.
pub fn task(cx: Context<'_>, task: &Task, language: Option<&str>) -> Result<UserPath> {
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
        alone(
            cx,
            task.draft()?,
            workspace.language_or_default(language)?,
            None,
        )?
    };
    join_contest(cx, task, &id);
    Ok(file)
}

/// Notes which contest the problem came with. The problem is of use even if that fails.
pub(super) fn join_contest(cx: Context<'_>, task: &Task, id: &str) {
    if let Some(contest) = task.contest()
        && let Err(error) = cx.workspace().join_contest(contest, id)
    {
        cx.error(&error);
    }
}

/// Like [`task`]. `code` is the stub or a solution, which a page that has none needs.
pub fn page(
    cx: Context<'_>,
    page: &Page,
    code: Option<&str>,
    language: Option<&str>,
) -> Result<UserPath> {
    let workspace = cx.workspace();
    let declaration = Declaration {
        code: code.map(|it| page::pasted_code(cx, it)).transpose()?,
        signature: None,
    };
    let mut draft = page.draft(&declaration)?;
    if workspace.root().is_err() {
        let pasted = declaration
            .code
            .and_then(|it| workspace.languages.of_file(&cx.path(it.name)));
        let language =
            pasted.map_or_else(|| workspace.language_or_default(language), |it| Ok(it))?;
        return Ok(alone(cx, draft, language, code)?.1);
    }
    if !identify(cx, &mut draft) {
        page::import(cx, page, &declaration, Some(&draft.id), &Options::default())?;
    }
    board::solution_of(cx, &draft.id, language)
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
fn alone(
    cx: Context<'_>,
    draft: Draft,
    language: &Language,
    code: Option<&str>,
) -> Result<(String, UserPath)> {
    let workspace = cx.workspace();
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
        let problem = read(&file)?;
        let template = problem.fill(&workspace.template(language, problem.signature())?);
        write_atomically(&file, code.unwrap_or(&template).as_bytes(), false)?;
        return Ok((id, file));
    }
}
