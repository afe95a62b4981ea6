//! `arbiter doctor`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::{Context, ListFormat, Session, Status};
use crate::build::Cache;
use crate::exec::{Containment, Sandbox};
use crate::language::Language;
use crate::report;
use crate::report::style::{FAINT, STRONG, WARNING, padded, tick, widest};
use crate::text::visible;

/// Show the toolchains found and the containment in force
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter doctor
  arbiter doctor --format json")]
pub struct Args {
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

#[derive(Serialize)]
struct Toolchain {
    language: String,
    found: bool,
    path: Option<PathBuf>,
    /// Its version, or what to install.
    message: String,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session()?;
        let containment = Sandbox::new(&context.cancel).containment()?;
        let mut toolchains: Vec<_> = session
            .workspace
            .languages
            .iter()
            .map(|language| examine(&session, language))
            .collect();
        toolchains.sort_by(|a, b| a.language.cmp(&b.language));
        let cache = Cache::open(session.workspace.settings.cache_limit)?;
        report::print(match self.format {
            ListFormat::Human => page(&toolchains, containment, &cache),
            ListFormat::Json => report::json(&json!({
                "version": 1,
                "toolchains": toolchains,
                "containment": containment,
                "cache": { "path": cache.root().to_string_lossy(), "size_kib": cache.size().as_kib(), "limit_kib": cache.limit().as_kib() },
            }))?,
        })?;
        Ok(Status::Success)
    }
}

fn examine(session: &Session<'_>, language: &Language) -> Toolchain {
    let tools = session.builder.toolchains().of(language);
    let tool = tools
        .clone()
        .ok()
        .and_then(|tools| tools.compiler.or(tools.runner));
    Toolchain {
        language: language.name.clone(),
        found: tools.is_ok(),
        message: match tools {
            Ok(_) => tool
                .as_ref()
                .and_then(|tool| tool.version())
                .unwrap_or_default(),
            Err(missing) => missing.to_string(),
        },
        path: tool.map(|tool| tool.path.clone()),
    }
}

fn page(toolchains: &[Toolchain], containment: Containment, cache: &Cache) -> String {
    let mark = |is_there| {
        if is_there {
            tick(true)
        } else {
            format!("{WARNING}-{WARNING:#}")
        }
    };
    let mut page = format!("{STRONG}Toolchains{STRONG:#}\n");
    let width = widest(
        toolchains
            .iter()
            .map(|toolchain| visible(&toolchain.language)),
    );
    for toolchain in toolchains {
        let path = toolchain
            .path
            .as_ref()
            .map(|path| format!("  {FAINT}{}{FAINT:#}", visible(path.display().to_string())));
        let (name, message) = (
            padded(&visible(&toolchain.language), width),
            visible(&toolchain.message),
        );
        _ = writeln!(
            page,
            "  {} {name}  {message}{}",
            mark(toolchain.found),
            path.unwrap_or_default()
        );
    }

    _ = writeln!(page, "\n{STRONG}Containment{STRONG:#}");
    let Containment {
        namespaces,
        landlock,
        seccomp,
        procfs,
    } = containment;
    for (name, is_on, with, without) in [
        (
            "landlock",
            landlock,
            "writes only in its scratch folder; cannot read the tests",
            "off: a solution can read and write your files",
        ),
        (
            "seccomp",
            seccomp,
            "opens no socket",
            "off: a solution can use the network",
        ),
        (
            "namespaces",
            namespaces,
            "sees no other process; its scratch folder is private memory",
            "off: a solution can see other processes",
        ),
        (
            "procfs",
            procfs,
            "usage is sampled every 10 ms; no process outlives its case",
            "off: usage is sampled with ps; a daemon can outlive its case",
        ),
    ] {
        _ = writeln!(
            page,
            "  {} {name:10}  {}",
            mark(is_on),
            if is_on { with } else { without }
        );
    }

    let root = visible(cache.root().display().to_string());
    _ = writeln!(
        page,
        "\n{STRONG}Cache{STRONG:#}\n  {root}  {} of {}",
        cache.size(),
        cache.limit()
    );
    page
}
