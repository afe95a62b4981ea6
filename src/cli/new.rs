//! `arbiter new`

use anyhow::{Result, anyhow, ensure};

use super::{Context, Status};
use crate::driver::Signature;
use crate::import::{self, Draft};
use crate::report::style::FAINT;
use crate::units::{Bytes, Time};
use crate::workspace::write_atomically;
use crate::{report, text};

/// Start a problem and a solution, or a solution in another language
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter new watermelon --lang cpp
  arbiter new two-sum --lang py --signature 'twoSum(nums: int[], target: int) -> int[]'

A file in templates/ with the language's extension replaces the built-in template.")]
pub struct Args {
    /// The problem's name
    id: String,
    /// The solution's language [default: `language` in arbiter.toml, or cpp]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Make it LeetCode style: the solution is this method, with no `main`
    #[arg(long)]
    signature: Option<String>,
    /// CPU time for a case: 2s, 500ms
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Peak resident memory: 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let (workspace, id) = (context.workspace()?, &self.id);
        Draft::check_id(id)?;
        let folders = workspace.folders(id)?;
        let language = match &self.lang {
            Some(name) => workspace.languages.named(name)?,
            None => workspace.default_language()?,
        };
        let manifest = folders.problem.join("problem.toml");
        let existing = workspace.has_problem(id).then(|| workspace.problem(id));
        let existing = existing.transpose()?;
        let signature = match &existing {
            Some(problem) => {
                ensure!(
                    self.signature.is_none()
                        && self.time_limit.is_none()
                        && self.memory_limit.is_none(),
                    "{id} exists: its signature and limits are set in {}",
                    text::shown(&manifest)
                );
                problem.signature.clone()
            }
            None => self.signature()?,
        };
        let (solution, template) = workspace.starter(id, language, signature.as_ref())?;
        ensure!(
            solution.symlink_metadata().is_err(),
            "{} exists: choose another name for the problem, or another language with --lang",
            text::shown(&solution)
        );

        let mut made = Vec::new();
        if existing.is_none() {
            let mut draft = Draft::new(id.clone());
            draft.manifest.signature = signature.as_ref().map(Signature::to_string);
            let limits = workspace.settings.limits;
            let limits = limits.with(self.time_limit, self.memory_limit, None);
            draft
                .manifest
                .set_limits(Some(limits.time), Some(limits.memory));
            import::install(&workspace, &[draft], false, &context.cancel)?;
            made.push(manifest);
        }
        write_atomically(&solution, template.as_bytes(), false)?;
        made.push(solution);

        let mut said = String::new();
        for file in made {
            let file = text::visible(text::shown(&file));
            said += &format!("{FAINT}made{FAINT:#} {file}\n");
        }
        let has_cases = existing.is_some_and(|problem| !problem.cases.is_empty());
        let verb = if has_cases { "judge" } else { "add" };
        let next = text::command_line(&["arbiter", verb, id].map(str::to_owned));
        report::print(format!("{said}{FAINT}next:{FAINT:#} {next}\n"))?;
        Ok(Status::Success)
    }

    fn signature(&self) -> Result<Option<Signature>> {
        let parsed = self.signature.as_deref().map(str::parse).transpose();
        parsed.map_err(|why| anyhow!("the signature is wrong: {why}"))
    }
}
