//! `arbiter import`

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::{Context, Session, Status};
use crate::import::{self, Draft, Origin};
use crate::language::Language;
use crate::report::style::FAINT;
use crate::units::counted;
use crate::workspace::{Workspace, write_atomically};
use crate::{report, text};

/// Bring in a problem from a folder, a zip or Competitive Companion's JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter import tests.zip --id weird-algorithm    From CSES, USACO or AtCoder
  arbiter import ../abc300_a --lang py             oj's test/, and a solution to start from
  arbiter import 'a-plus-b-7$linux.zip'            A Polygon package
  arbiter import nwerc2023/                        A Kattis package, or a whole contest's")]
pub struct Args {
    /// What to import. Its format is recognised
    source: PathBuf,
    /// The problem's name [default: from the source]
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    flags: ImportFlags,
}

/// What `import` and `listen` share.
#[derive(clap::Args)]
pub struct ImportFlags {
    /// Also start a solution in this language [default: `language` in arbiter.toml, if set]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Replace the description and all the tests of a problem that exists. Your solutions stay
    #[arg(long)]
    pub force: bool,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session()?;
        session.workspace.root()?;
        self.flags.language(&session.workspace)?;
        self.id.as_deref().map(Draft::check_id).transpose()?;
        self.import(&session)
            .with_context(|| format!("cannot import {}", self.source.display()))?;
        Ok(Status::Success)
    }

    fn import(&self, session: &Session<'_>) -> Result<()> {
        let (workspace, context) = (&session.workspace, session.context);
        let origin = Origin::open(&self.source, workspace.root()?, &context.cancel)?;
        let mut drafts = origin.drafts(workspace, &|problem| session.settle_time_limit(problem))?;
        if let Some(id) = &self.id {
            ensure!(
                drafts.len() == 1,
                "it holds {} problems, and --id names one",
                drafts.len()
            );
            drafts[0].id.clone_from(id);
        }
        self.flags.install(context, workspace, &drafts)
    }
}

impl ImportFlags {
    /// The language of the solution to start, if one is wanted.
    pub fn language<'a>(&self, workspace: &'a Workspace) -> Result<Option<&'a Language>> {
        Ok(match (&self.lang, &workspace.settings.language) {
            (Some(name), _) => Some(workspace.languages.named(name)?),
            (None, Some(_)) => Some(workspace.default_language()?),
            (None, None) => None,
        })
    }

    /// Writes the problems, and says what each of them has.
    pub fn install(
        &self,
        context: &Context,
        workspace: &Workspace,
        drafts: &[Draft],
    ) -> Result<()> {
        let language = self.language(workspace)?;
        let starter = |draft: &Draft| {
            let starter = language.map(|language| workspace.starter(&draft.id, language, None));
            starter.transpose()
        };
        let starters: Vec<_> = drafts.iter().map(starter).collect::<Result<_>>()?;
        import::install(workspace, drafts, self.force, &context.cancel)?;

        for (draft, starter) in drafts.iter().zip(starters) {
            let problem = workspace.problem(&draft.id)?;
            let mut said = report::heading(&problem);
            let folder = text::visible(text::shown(&workspace.folders(&draft.id)?.solutions));
            let mut verb = "judge";
            if !problem.solutions.is_empty() {
                let count = counted(problem.solutions.len(), "solution");
                said += &match &problem.package {
                    Some(_) => format!("  {count}, and yours go in {folder}\n"),
                    None => format!("  {count} in {folder}\n"),
                };
                verb = "verify";
            } else if starter.is_none() {
                said += &format!("  {FAINT}your solution goes in{FAINT:#} {folder}\n");
            }
            let mut next = vec!["arbiter".to_owned(), verb.to_owned(), draft.id.clone()];
            if let Some((path, template)) = starter {
                if path.symlink_metadata().is_err() {
                    write_atomically(&path, template.as_bytes(), false)?;
                }
                let file = text::shown(&path);
                said += &format!("  {FAINT}edit:{FAINT:#} {}\n", text::visible(&file));
                next.splice(1.., ["judge".to_owned(), file]);
            }
            let next = text::command_line(&next);
            report::print(format!("{said}  {FAINT}next:{FAINT:#} {next}\n"))?;
            for notice in &draft.notices {
                report::notice(format!("{}: {notice}", draft.id));
            }
        }
        Ok(())
    }
}
