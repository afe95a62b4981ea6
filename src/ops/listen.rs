//! Receives problems and contests from the Competitive Companion browser extension.

use anyhow::Result;

use super::import::Options;
use super::{Context, load};
use crate::event::Event;
use crate::import::{Delivery, Listener, Task};

/// On the first of `ports` that is free, or of the extension's own. Ends only when cancelled.
pub fn listen(cx: Context<'_>, ports: &[u16], options: &Options) -> Result<()> {
    cx.workspace().root()?;
    options.language(cx.workspace())?;
    let listener = Listener::open(
        if ports.is_empty() {
            &Listener::KNOWN_PORTS
        } else {
            ports
        },
        &cx.session.outbox(),
    )?;
    cx.send(Event::Listening {
        port: listener.port,
    });
    let (mut contest, mut received) = (String::new(), 0);
    while let Some(delivery) = listener.next(cx.cancel) {
        let task = match delivery {
            Delivery::Task(task) => task,
            Delivery::Refused(why) => {
                cx.notice(format!("a request was refused: {why}"));
                continue;
            }
        };
        if let Err(error) = receive(cx, &task, options) {
            cx.error(&error.context("cannot import a problem"));
        }
        if let Some(batch) = task.batch.filter(|batch| batch.size > 1) {
            received = if batch.id == contest { received + 1 } else { 1 };
            contest = batch.id;
            if received == batch.size {
                cx.send(Event::ContestReceived { problems: received });
            }
        }
    }
    Ok(())
}

/// A problem is known again by its address. Another with the same title gets a number.
fn receive(cx: Context<'_>, task: &Task, options: &Options) -> Result<()> {
    let mut draft = task.draft()?;
    let name = draft.id.clone();
    for number in 2.. {
        let (id, manifest) = (&draft.id, &draft.manifest);
        let is_same = load::problem(cx, id).is_ok_and(|known| {
            known.url == manifest.url && (known.url.is_some() || known.title == manifest.title)
        });
        if !cx.workspace().has_problem(id) || is_same && options.force {
            break;
        } else if is_same {
            cx.notice(format!("{id} exists, and is kept: --force replaces it"));
            return Ok(());
        }
        draft.id = format!("{name}-{number}");
    }
    options.install(cx, &[draft])
}
