//! `arbiter listen`

use anyhow::Result;

use super::import::ImportFlags;
use super::{Context, Status};
use crate::import::{Delivery, Listener, Task};
use crate::report;
use crate::workspace::Workspace;

/// Receive problems and contests from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter listen                Then click the green plus on a problem's or a contest's page
  arbiter listen --lang cpp     With a solution to start from for each problem")]
pub struct Args {
    /// Listen on this port or, if repeated, on the first that is free [default: the extension's]
    #[arg(long = "port", value_name = "PORT")]
    ports: Vec<u16>,
    #[command(flatten)]
    flags: ImportFlags,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        workspace.root()?;
        self.flags.language(&workspace)?;
        let listener = Listener::open(match &self.ports[..] {
            [] => &Listener::KNOWN_PORTS,
            ports => ports,
        })?;
        report::remark(format!(
            "Listening on 127.0.0.1:{}. Click Competitive Companion's green plus on a problem \
             or a contest. Ctrl-C stops.",
            listener.port
        ));
        let (mut contest, mut received) = (String::new(), 0);
        while let Some(delivery) = listener.next(&context.cancel) {
            let task = match delivery {
                Delivery::Task(task) => task,
                Delivery::Refused(why) => {
                    report::notice(format!("a request was refused: {why}"));
                    continue;
                }
            };
            if let Err(error) = self.receive(context, &workspace, &task) {
                report::error(format!("cannot import a problem: {error:#}"));
            }
            if let Some(batch) = task.batch.filter(|batch| batch.size > 1) {
                received = if batch.id == contest { received + 1 } else { 1 };
                contest = batch.id;
                if received == batch.size {
                    report::remark(format!("All {received} problems of the contest have come."));
                }
            }
        }
        Ok(Status::Interrupted)
    }

    /// A problem is known again by its address. Another with the same title gets a number.
    fn receive(&self, context: &Context, workspace: &Workspace, task: &Task) -> Result<()> {
        let mut draft = task.draft()?;
        let name = draft.id.clone();
        for number in 2.. {
            if !workspace.has_problem(&draft.id) {
                break;
            }
            let manifest = &draft.manifest;
            let is_same = workspace.problem(&draft.id).is_ok_and(|known| {
                known.url == manifest.url && (known.url.is_some() || known.title == manifest.title)
            });
            if is_same && self.flags.force {
                break;
            } else if is_same {
                let id = &draft.id;
                report::notice(format!("{id} exists, and is kept: --force replaces it"));
                return Ok(());
            }
            draft.id = format!("{name}-{number}");
        }
        self.flags.install(context, workspace, &[draft])
    }
}
