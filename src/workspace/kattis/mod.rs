//! A package in the Kattis problem package format, legacy or 2025-09, read where it lies.
//!
//! What would change verdicts and is not supported is an error. What would not is a notice.

mod cases;
mod config;
mod rules;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use config::TimeLimitRule;

use self::config::{Config, Version};
use super::{Check, Checker, Problem, Protocol, Tree, Workspace, kattis_comparison};
use crate::language::{Languages, Source};
use crate::text;

/// Packages of either version are seen with either name.
const VALIDATOR_FOLDERS: [&str; 2] = ["output_validator", "output_validators"];

pub fn is_package(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    (has("problem.yaml") || has("data/secret")) && !has("problem.toml")
}

/// The package that `file` is a submission of.
pub fn package_of(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let submissions = file.ancestors().nth(2)?;
    let package = submissions.parent()?;
    (submissions.ends_with("submissions") && is_package(package)).then(|| package.to_owned())
}

impl Workspace {
    /// The package in `folder`, to be judged in place.
    pub fn package(&self, folder: &Path) -> Result<Problem> {
        let tree = Tree::open(folder)?;
        let address = text::shown(tree.root());
        let mut problem = self
            .read_package(&tree)
            .with_context(|| format!("cannot use the package {address}"))?;
        for notice in &mut problem.notices {
            *notice = format!("{}: {notice}", problem.id);
        }
        // A bare name could be taken for one of the workspace's problems.
        let is_ambiguous = self.has_problem(&address);
        problem.address = Some(if is_ambiguous {
            format!("./{address}")
        } else {
            address
        });
        Ok(problem)
    }

    /// Its messages name files from the package's root.
    pub fn read_package(&self, tree: &Tree) -> Result<Problem> {
        let mut notices = Vec::new();
        let config = Config::read(tree, &mut notices)?;
        let validators = validators(tree, &config, &self.languages, &mut notices)?;
        check_features(tree, &config, !validators.is_empty(), &mut notices)?;

        let mut cases = cases::read(tree, &config, &mut notices)?;
        let args = cases::take_common_args(&mut cases);
        let (checker, interactor) = if config.is_interactive {
            let Ok([interactor]) = <[Source; 1]>::try_from(validators) else {
                bail!("an interactive problem needs exactly one output validator");
            };
            (Checker::Programs(Vec::new()), Some(interactor))
        } else if validators.is_empty() {
            for case in &cases {
                kattis_comparison(case.args.as_deref().unwrap_or(&args))
                    .with_context(|| format!("the flags for data/{} are wrong", case.name))?;
            }
            (Checker::Compare(kattis_comparison(&args)?), None)
        } else {
            (Checker::Programs(validators), None)
        };

        let submissions = submissions::read(self, tree, &config, &mut notices)?;
        let timed = submissions.iter().filter(|submission| submission.is_timed);
        let timing = config.timing(timed.map(|timed| timed.solution.clone()).collect());
        let statement = statement(tree)?;
        let tex = statement.as_ref().map(|path| tree.text(path)).transpose()?;
        // An enclosing repository holds the answers as well.
        let repositories = tree.root().ancestors().map(|folder| folder.join(".git"));
        Ok(Problem {
            id: tree.name(),
            title: config.title.or_else(|| title_in_tex(&tex??)),
            statement,
            limits: self.settings.limits.with(
                config.time_limit,
                Some(config.memory_limit),
                Some(config.output_limit),
            ),
            timing,
            check: Check {
                checker,
                interactor,
                protocol: Protocol::Kattis,
                args,
                time_limit: config.validation_time,
            },
            package: Some(tree.root().to_owned()),
            keeps_blanks: true,
            cases,
            solutions: submissions.into_iter().map(|it| it.solution).collect(),
            tests: tree.root().join("data/secret"),
            hidden: repositories
                .filter(|repository| repository.exists())
                .chain([tree.root().join("data")])
                .collect(),
            notices,
            ..Problem::default()
        })
    }
}

/// The custom output validators. With none, the default one applies.
fn validators(
    tree: &Tree,
    config: &Config,
    languages: &Languages,
    notices: &mut Vec<String>,
) -> Result<Vec<Source>> {
    let mut found = None;
    for folder in VALIDATOR_FOLDERS {
        let files = tree.files(folder)?;
        if found.is_none() && !files.is_empty() {
            for file in &files {
                config.refuse_constants_in(tree, file)?;
            }
            found = Some(folder);
        }
    }
    let Some(folder) = found else {
        ensure!(
            !config.asks_for_validator,
            "problem.yaml asks for a custom output validator, and there is none"
        );
        return Ok(Vec::new());
    };
    if config.version == Version::Legacy && !config.asks_for_validator {
        notices.push(format!(
            "{folder}/ is not used, since problem.yaml does not say `validation: custom`"
        ));
        return Ok(Vec::new());
    }
    let mut programs = tree.entries(folder)?;
    let is_one_program = folder == VALIDATOR_FOLDERS[0];
    if is_one_program && !matches!(&programs[..], [only] if only.is_dir()) {
        programs = vec![tree.path(folder)?];
    }
    programs.retain(|path| !submissions::is_accessory(path) && !submissions::is_binary(path));
    ensure!(!programs.is_empty(), "{folder}/ has no program's source");
    let source = |path: &PathBuf| {
        Source::new(path, languages).ok().with_context(|| {
            let name = tree.name_of(path);
            format!("{name} is in no known language: add one to arbiter.toml, as [languages.NAME]")
        })
    };
    programs.iter().map(source).collect()
}

fn check_features(
    tree: &Tree,
    config: &Config,
    has_validator: bool,
    notices: &mut Vec<String>,
) -> Result<()> {
    let has = |folder| tree.files(folder).map(|files| !files.is_empty());
    ensure!(
        !has("include")?,
        "include/ adds files to every submission, which is not supported"
    );
    // There, a case that is accepted may still be worth nothing.
    let may_score = has_validator && config.is_scoring && config.version == Version::Current;
    ensure!(
        !config.validator_scores && !may_score && !has("graders")?,
        "its own programs give the scores, and scoring is not supported"
    );
    if config.is_scoring {
        notices.push("scoring is not supported: each case passes or fails, for no points".into());
    }
    if has("static_validator")? {
        notices.push("static validation is not supported: static_validator/ is not run".into());
    }
    Ok(())
}

/// In English if there is a choice, and in Markdown before TeX.
fn statement(tree: &Tree) -> Result<Option<PathBuf>> {
    let rank = |path: &PathBuf| {
        let name = path.file_name()?.to_str()?.strip_prefix("problem.")?;
        let (language, format) = name.rsplit_once('.').unwrap_or(("en", name));
        let format = ["md", "tex"].iter().position(|known| *known == format)?;
        Some((language != "en", format))
    };
    // Pictures and styles here are often links to a contest's shared files, and are never read.
    let entries = ["statement", "problem_statement"]
        .iter()
        .flat_map(|folder| tree.root().join(folder).read_dir())
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let best = entries.filter_map(|path| Some((rank(&path)?, path))).min();
    let path = best.map(|(_, path)| tree.path(path)).transpose()?;
    Ok(path.filter(|path| path.is_file()))
}

fn title_in_tex(tex: &str) -> Option<String> {
    let (_, rest) = tex.split_once("\\problemname{")?;
    let (title, _) = rest.lines().next()?.rsplit_once('}')?;
    Some(title.trim().to_owned())
}
