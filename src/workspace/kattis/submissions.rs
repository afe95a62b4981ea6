//! `submissions/`: the jury's solutions, among whatever else was left there.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::config::Config;
use super::rules::Rules;
use crate::build::on_path;
use crate::language::{Languages, Source};
use crate::path::UserPath;
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Solution, Tree, Workspace};

pub struct Submission {
    pub solution: Solution,
    /// It bounds the time limit from below.
    pub is_timed: bool,
}

pub fn read(
    workspace: &Workspace,
    tree: &Tree,
    config: &Config,
    notices: &mut Vec<String>,
) -> Result<Vec<Submission>> {
    let rules = Rules::read(tree, config.version)?;
    let mut submissions = Vec::new();
    // By the reason for each, so that one notice covers many files.
    let mut skipped = BTreeSet::<(String, String)>::new();
    for folder in tree.entries("submissions")? {
        let folder_name = folder.name();
        if !folder.is_dir() && !is_accessory(&folder) {
            skipped.insert(("not in a verdict's folder".to_owned(), folder_name));
            continue;
        }
        for path in tree.entries(&folder)? {
            let own_name = path.name();
            if is_accessory(&path) || own_name.starts_with('-') {
                continue;
            }
            let name = format!("{folder_name}/{own_name}");
            let files = if path.is_dir() {
                tree.files(&path)?
            } else {
                vec![path.clone()]
            };
            let code = tree.text(&path).ok().flatten().unwrap_or_default();
            let rule = rules.of(&folder_name, &own_name, &code);
            let expectation = rule
                .expectation()
                .with_context(|| format!("the rules for submissions/{name} conflict"))?;
            if !rule.unchecked.is_empty() {
                let unchecked = rule.unchecked.join(", ");
                notices.push(format!(
                    "not supported, so not checked for {name}: {unchecked}"
                ));
            }
            let usable = || {
                let expectation = expectation.context("its folder has no rule")?;
                let source = source(&path, &code, rule.language.as_deref(), &workspace.languages)?;
                let is_plain = |file: &_| config.refuse_constants_in(tree, file).is_ok();
                ensure!(
                    files.iter().all(|file| is_plain(file)),
                    "`constants` are not supported"
                );
                Ok((expectation, source))
            };
            match usable() {
                Ok((expectation, source)) => submissions.push(Submission {
                    is_timed: rule
                        .is_timed
                        .unwrap_or(!expectation.permits("", Verdict::Tle)),
                    solution: Solution {
                        name,
                        path: path.to_string(),
                        source,
                        expectation,
                    },
                }),
                Err(why) => _ = skipped.insert((why.to_string(), name)),
            }
        }
    }
    for group in Vec::from_iter(skipped).chunk_by(|a, b| a.0 == b.0) {
        let names: Vec<_> = group.iter().map(|(_, name)| &**name).collect();
        notices.push(format!("left out ({}): {}", group[0].0, names.join(", ")));
    }
    Ok(submissions)
}

/// The error is why it cannot be run, in a few words.
fn source(
    path: &UserPath,
    code: &str,
    stated: Option<&str>,
    languages: &Languages,
) -> Result<Source> {
    const UNKNOWN: &str = "no known language";
    ensure!(!is_binary(path), "a binary");
    ensure!(path.is_file() || path.is_dir(), "not a file");
    let language = match stated {
        Some("python2") => bail!("Python 2"),
        Some(name) if name.starts_with("python3") => languages.named("python").cloned(),
        Some(name) => languages.named(name).cloned(),
        None if path.extension().is_some_and(|end| end == "py2") => bail!("Python 2"),
        None => Source::new(path, languages).map(|source| source.language),
    };
    let mut language = language.ok().context(UNKNOWN)?;
    if ["python", "pypy"].contains(&&*language.name) {
        ensure!(stated.is_some() || !is_python_2(code), "Python 2");
        // Kattis runs Python with PyPy, and its time limits count on that. PyPy seldom has NumPy.
        if on_path("pypy3", &path.base()).is_some() && !code.contains("numpy") {
            language = Arc::clone(languages.named("pypy")?);
        }
    }
    Ok(Source {
        path: path.clone(),
        language,
    })
}

fn is_python_2(code: &str) -> bool {
    let shebang = code.lines().next().filter(|line| line.starts_with("#!"));
    let names = |version: &str| {
        let names = ["python", "pypy"].map(|name| format!("{name}{version}"));
        shebang.is_some_and(|line| names.iter().any(|name| line.contains(name)))
    };
    let is_print_statement = |line: &str| {
        let rest = line.trim_start().strip_prefix("print ");
        rest.is_some_and(|rest| !rest.trim_start().starts_with(['(', '=']))
    };
    names("2") || !names("3") && !code.contains("print(") && code.lines().any(is_print_statement)
}

/// A file that goes with programs and is none itself.
pub fn is_accessory(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_listed = ["h", "hh", "hpp", "md", "txt", "yaml"].map(|end| extension == end);
    path.is_file() && (is_listed.contains(&true) || path.ends_with("README"))
}

pub fn is_binary(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && File::open(path).is_ok_and(|file| file.take(1024).read_to_end(&mut head).is_ok())
        && head.contains(&0)
        && text::utf16_order(&head).is_none()
}
