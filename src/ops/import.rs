//! Brings problems into the workspace.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::{Context, load, time_limit};
use crate::event::{Event, Imported, Outline};
use crate::import::{self, Draft, ImportSource};
use crate::language::Language;
use crate::workspace::{Workspace, write_atomically};

/// How problems are installed, wherever they come from.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Also start a solution in this language, rather than in the workspace's if it has one.
    pub language: Option<String>,
    /// Replace the description and the tests of a problem that exists.
    pub force: bool,
}

/// `id` names the problem, if the source holds one.
pub fn import(cx: Context<'_>, source: &Path, id: Option<&str>, options: &Options) -> Result<()> {
    let (workspace, root) = (cx.workspace(), cx.workspace().root()?);
    options.language(workspace)?;
    id.map(Draft::check_id).transpose()?;
    let attempt = || {
        let source = ImportSource::open(&cx.path(source), root, cx.cancel)?;
        let mut drafts = source.drafts(workspace, &|problem| time_limit::measure(cx, problem))?;
        if let Some(id) = id {
            ensure!(
                drafts.len() == 1,
                "it holds {} problems, and --id names one",
                drafts.len()
            );
            id.clone_into(&mut drafts[0].id);
        }
        options.install(cx, &drafts)
    };
    attempt().with_context(|| format!("cannot import {}", source.display()))
}

impl Options {
    /// The language of the solution to start, if one is wanted.
    pub(super) fn language<'a>(&self, workspace: &'a Workspace) -> Result<Option<&'a Language>> {
        let is_wanted = self.language.is_some() || workspace.settings.language.is_some();
        let language = || workspace.language_or_default(self.language.as_deref());
        is_wanted.then(language).transpose()
    }

    /// Writes the problems, and says what each of them has.
    pub(super) fn install(&self, cx: Context<'_>, drafts: &[Draft]) -> Result<()> {
        let workspace = cx.workspace();
        let language = self.language(workspace)?;
        let starter = |draft: &Draft| {
            let starter = language.map(|language| workspace.starter(&draft.id, language, None));
            starter.transpose()
        };
        let starters: Vec<_> = drafts.iter().map(starter).collect::<Result<_>>()?;
        import::install(workspace, drafts, self.force, cx.cancel)?;

        for (Draft { id, notices, .. }, starter) in drafts.iter().zip(starters) {
            let problem = load::problem(cx, id)?;
            if let Some((path, template)) = &starter
                && path.symlink_metadata().is_err()
            {
                write_atomically(path, template.as_bytes(), false)?;
            }
            let starter = starter.map(|(path, _)| path.to_string());
            let is_judged = starter.is_some() || problem.solutions.is_empty();
            let verb = if is_judged { "judge" } else { "verify" };
            cx.send(Event::Imported(Box::new(Imported {
                problem: Outline::of(&problem),
                is_package: problem.is_package(),
                folder: workspace.folders(id)?.solutions.to_string(),
                next: cx.session.command(&[verb, starter.as_ref().unwrap_or(id)]),
                starter,
            })));
            notices
                .iter()
                .for_each(|notice| cx.notice(format!("{id}: {notice}")));
        }
        Ok(())
    }
}
