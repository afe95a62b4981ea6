//! The page of `doctor`.

use std::fmt::Write;

use super::style::{FAINT, STRONG, WARNING, padded, tick, widest};
use crate::exec::Containment;
use crate::ops::doctor::Checkup;
use crate::text::{clipped, visible};
use crate::units::Bytes;

const FAULT_LINES: usize = 8;

pub fn page(checkup: &Checkup) -> String {
    let Checkup {
        toolchains, cache, ..
    } = checkup;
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
            toolchain.works.map_or_else(|| mark(toolchain.found), tick),
            path.unwrap_or_default()
        );
        for line in toolchain
            .fault
            .iter()
            .flat_map(|it| it.lines().take(FAULT_LINES))
        {
            _ = writeln!(page, "      {}", clipped(&visible(line), 200));
        }
    }
    if let Some(cap) = checkup.stack_cap {
        _ = writeln!(
            page,
            "  {} this system caps the stack at {} (`ulimit -Hs`), so a deep recursion may fail here alone",
            mark(false),
            Bytes(cap << 10)
        );
    }

    _ = writeln!(page, "\n{STRONG}Containment{STRONG:#}");
    let Containment {
        namespaces,
        landlock,
        seccomp,
        procfs,
    } = checkup.containment;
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

    let root = visible(&cache.path);
    _ = writeln!(
        page,
        "\n{STRONG}Cache{STRONG:#}\n  {root}  {} of {}",
        cache.size, cache.limit
    );
    page
}
