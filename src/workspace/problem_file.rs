//! Reads a workspace's problem: `problem.toml`, and the folders of its tests and solutions.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;
use walkdir::WalkDir;

use super::toml_file::TomlFile;
use super::{
    Cases, CheckKeys, Flow, Harness, Origin, Problem, Solution, Workspace, is_clutter, is_package,
};
use crate::driver::Signature;
use crate::input::{Description, Layout};
use crate::language::Source;
use crate::left_out::{LeftOut, Work};
use crate::path::UserPath;
use crate::text;
use crate::units::{Bytes, Time, Written};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProblemFile {
    title: Option<String>,
    url: Option<String>,
    time_limit: Option<Written<Time>>,
    memory_limit: Option<Written<Bytes>>,
    output_limit: Option<Written<Bytes>>,
    reference: Option<Spanned<String>>,
    signature: Option<Spanned<String>>,
    input: Option<Spanned<String>>,
    input_file: Option<Spanned<String>>,
    output_file: Option<Spanned<String>>,
    trim_input: Option<bool>,
    check: Option<Spanned<CheckKeys>>,
}

impl Workspace {
    pub(super) fn read_problem(&self, id: &str, notices: &mut Vec<String>) -> Result<Problem> {
        let folders = self.folders(id)?;
        if is_package(&folders.problem) {
            let mut problem = self.package(&folders.problem, notices)?;
            let own = discover_solutions(self, &folders.solutions, &mut problem.left_out)?;
            problem.solutions.extend(own);
            problem.id = id.to_owned();
            return Ok(problem);
        }
        let toml = TomlFile::read(&folders.problem.join("problem.toml"))?;
        let file: ProblemFile = toml.parse()?;

        let parse_signature = |text: &Spanned<String>| {
            text.get_ref()
                .parse::<Signature>()
                .map_err(|why| toml.error(text.span(), why))
        };
        let signature = file.signature.as_ref().map(parse_signature).transpose()?;
        let description = file
            .input
            .as_ref()
            .map(|text| describe(&toml, text, signature.as_ref()))
            .transpose()?;
        let check = file
            .check
            .unwrap_or_else(|| Spanned::new(0..0, CheckKeys::default()));
        let (check, interactor) = check
            .get_ref()
            .resolve(&folders.problem, signature.as_ref(), &self.languages)
            .map_err(|why| toml.error(check.span(), why))?;
        let file_name = |name: Option<Spanned<String>>| match name {
            Some(name) if interactor.is_some() => {
                Err(toml.error(name.span(), "an interactive problem has no named files"))
            }
            Some(name)
                if Path::new(name.get_ref()).file_name() != Some(name.get_ref().as_ref()) =>
            {
                Err(toml.error(
                    name.span(),
                    "expected a plain file name, such as \"gift.in\"",
                ))
            }
            name => Ok(name.map(Spanned::into_inner)),
        };

        let (input_file, output_file) = (file_name(file.input_file)?, file_name(file.output_file)?);

        let mut found = Cases::discover(&folders.tests, usize::MAX)?;
        notices.append(&mut found.notices);
        let mut left_out = Vec::new();
        let solutions = discover_solutions(self, &folders.solutions, &mut left_out)?;
        if let Some(name) = &file.reference
            && !solutions
                .iter()
                .any(|solution| solution.name == *name.get_ref())
        {
            let nearest = text::did_you_mean(
                name.get_ref(),
                solutions.iter().map(|solution| &*solution.name),
            );
            let absent = format!("the reference is not in {}.{nearest}", folders.solutions);
            notices.push(toml.error(name.span(), absent).to_string());
        }
        let root = self.root()?;
        Ok(Problem {
            id: id.to_owned(),
            origin: Origin::Workspace,
            statement: Some(folders.problem.join("statement.md")).filter(|path| path.exists()),
            title: file.title,
            url: file.url,
            limits: self.settings.limits.with(
                file.time_limit.map(|limit| limit.0),
                file.memory_limit.map(|limit| limit.0),
                file.output_limit.map(|limit| limit.0),
            ),
            unmeasured: None,
            flow: interactor.map_or(
                Flow::Batch {
                    input_file,
                    output_file,
                },
                Flow::Interactive,
            ),
            harness: signature.map_or(Harness::None, Harness::Driver),
            keeps_blanks: file.trim_input == Some(false),
            reference: file.reference.map(Spanned::into_inner),
            // Git's objects hold the answers as well.
            hidden: vec![
                root.join("testdata"),
                folders.tests.clone(),
                root.join(".git"),
            ],
            read_from: vec![folders.problem, folders.tests.clone()],
            tests: folders.tests,
            is_in_contest: false,
            check,
            description,
            cases: found.cases,
            left_out,
            solutions,
        })
    }
}

fn describe(
    toml: &TomlFile,
    text: &Spanned<String>,
    signature: Option<&Signature>,
) -> Result<Description> {
    let layout = match signature.map(Signature::parameter_names) {
        None => Layout::Text,
        Some(Some(parameters)) => Layout::Json { parameters },
        Some(None) => {
            return Err(toml.error(
                text.span(),
                "a design class's calls cannot be described: remove `input`",
            ));
        }
    };
    Description::parse(text.get_ref(), layout)
        .map_err(|error| toml.error_within(text, error.span, error.message))
}

/// Whether a file in none of our languages is a program all the same, and so should be judged.
pub(super) fn looks_like_source(path: &Path) -> bool {
    const EXTENSIONS: &str = "ada adb bas clj cob cr cs d dart erl ex f90 fs hs jl kt lisp lua m \
        ml nim odin pas php pl py2 py3 r rb rkt scala scm sml swift ts vb zig";
    let extension = path.extension().unwrap_or_default();
    (EXTENSIONS.split(' ')).any(|known| extension.eq_ignore_ascii_case(known))
}

fn discover_solutions(
    workspace: &Workspace,
    folder: &UserPath,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<Solution>> {
    const NEVER_SOLUTIONS: [&str; 15] = [
        "", "h", "hpp", "hh", "md", "txt", "in", "out", "ans", "o", "exe", "class", "pyc", "bak",
        "orig",
    ];
    let mut solutions = Vec::new();
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    for entry in walk
        .filter_entry(|entry| !is_clutter(entry.file_name()))
        .filter(|_| folder.exists())
    {
        let entry = entry.with_context(|| format!("cannot list {}", folder))?;
        let path = &folder.join(entry.path());
        let extension = path.extension().unwrap_or_default();
        if !entry.file_type().is_file() {
            continue;
        }
        let name = path.strip_prefix(folder)?.to_string_lossy().into_owned();
        if workspace.languages.of_file(path).is_some() {
            solutions.push(Solution {
                name,
                ..Solution::load(workspace, Source::new(path, &workspace.languages)?)?
            });
        } else if !NEVER_SOLUTIONS.iter().any(|never| extension == *never) {
            let unknown = LeftOut::new(Work::Solution, name, "it is in no known language");
            left_out.push(unknown.excused_if(!looks_like_source(path)));
        }
    }
    solutions.sort_by(|a, b| text::natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
    Ok(solutions)
}
