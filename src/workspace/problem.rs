//! A problem, as `problem.toml` and the folders beside it describe it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use toml::Spanned;
use walkdir::WalkDir;

use super::toml_file::TomlFile;
use super::{
    Case, Cases, Check, CheckFlags, Checker, Cleaning, Data, TimeLimitRule, Workspace, is_clutter,
    is_package,
};
use crate::build::{BuildRequest, Profile};
use crate::compare::Mode;
use crate::driver::Signature;
use crate::input::{Description, Layout};
use crate::language::Source;
use crate::text;
use crate::units::{Bytes, Limits, Time, Written};
use crate::verdict::Expectation;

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
    check: Option<Spanned<CheckFlags>>,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    /// The argument that names it in a command; `None` if it goes with a loose file.
    pub address: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    /// How to find the time limit, for as long as `limits` has only a stand-in for it.
    pub timing: Option<TimeLimitRule>,
    /// Its folder, if it is a Kattis package judged in place. Nothing is ever written there.
    pub package: Option<PathBuf>,
    pub check: Check,
    pub signature: Option<Signature>,
    pub description: Option<Description>,
    /// The file that solutions read in place of stdin.
    pub input_file: Option<String>,
    /// The file that solutions write in place of stdout.
    pub output_file: Option<String>,
    /// Blanks at the ends of the inputs' lines are data.
    pub keeps_blanks: bool,
    /// The solution that writes the answers of new tests, by its name among the solutions.
    pub reference: Option<String>,
    pub cases: Vec<Case>,
    pub solutions: Vec<Solution>,
    /// It is in a running contest, so it has only its samples, and none of its solutions.
    pub is_sealed: bool,
    /// Where the cases were looked for.
    pub tests: PathBuf,
    /// What no program may read.
    pub hidden: Vec<PathBuf>,
    /// Things worth telling that change no verdict.
    pub notices: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Short, and unique within its problem.
    pub name: String,
    /// From the workspace's root, or as the user would type it.
    pub path: String,
    pub source: Source,
    pub expectation: Expectation,
}

impl Solution {
    pub fn load(workspace: &Workspace, path: &Path) -> Result<Self> {
        let source = Source::new(path, &workspace.languages)?;
        let header = if path.is_dir() {
            String::new()
        } else {
            text::read(path)?
        };
        let expectation = Expectation::of_source(&header)
            .map_err(|why| anyhow!("{}, {why}", text::shown(path)))?;
        let inside = workspace
            .relative(path)
            .map(|inside| inside.to_string_lossy().into_owned());
        Ok(Self {
            name: path
                .file_name()
                .unwrap_or(path.as_os_str())
                .to_string_lossy()
                .into_owned(),
            path: inside.unwrap_or_else(|| text::shown(path)),
            source,
            expectation,
        })
    }
}

impl Problem {
    pub(super) fn load(workspace: &Workspace, id: &str) -> Result<Self> {
        let folders = workspace.folders(id)?;
        if is_package(&folders.problem) {
            let mut problem = workspace.package(&folders.problem)?;
            let own = discover_solutions(workspace, &folders.solutions, &mut problem.notices)?;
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
            .unwrap_or_else(|| Spanned::new(0..0, CheckFlags::default()));
        let check = check
            .get_ref()
            .resolve(&folders.problem, signature.as_ref(), &workspace.languages)
            .map_err(|why| toml.error(check.span(), why))?;
        let file_name = |name: Option<Spanned<String>>| match name {
            Some(name) if check.interactor.is_some() => {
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

        let Cases { cases, mut notices } = Cases::discover(&folders.tests, usize::MAX)?;
        let solutions = discover_solutions(workspace, &folders.solutions, &mut notices)?;
        if let Some(name) = &file.reference
            && !solutions
                .iter()
                .any(|solution| solution.name == *name.get_ref())
        {
            let nearest = text::did_you_mean(
                name.get_ref(),
                solutions.iter().map(|solution| &*solution.name),
            );
            let absent = format!(
                "the reference is not in {}.{nearest}",
                text::shown(&folders.solutions)
            );
            notices.push(toml.error(name.span(), absent).to_string());
        }
        let root = workspace.root()?;
        Ok(Self {
            id: id.to_owned(),
            address: Some(id.to_owned()),
            statement: Some(folders.problem.join("statement.md")).filter(|path| path.exists()),
            title: file.title,
            url: file.url,
            limits: workspace.settings.limits.with(
                file.time_limit.map(|limit| limit.0),
                file.memory_limit.map(|limit| limit.0),
                file.output_limit.map(|limit| limit.0),
            ),
            timing: None,
            package: None,
            input_file: file_name(file.input_file)?,
            output_file: file_name(file.output_file)?,
            keeps_blanks: file.trim_input == Some(false),
            reference: file.reference.map(Spanned::into_inner),
            // Git's objects hold the answers as well.
            hidden: vec![
                root.join("testdata"),
                folders.tests.clone(),
                root.join(".git"),
            ],
            tests: folders.tests,
            is_sealed: false,
            check,
            signature,
            description,
            cases,
            solutions,
            notices,
        })
    }

    pub fn shown_time_limit(&self) -> String {
        match self.timing {
            Some(_) => "time limit measured when judged".to_owned(),
            None => self.limits.time.to_string(),
        }
    }

    /// What is done to this problem's test files as they are read.
    pub fn cleaning(&self) -> Cleaning {
        match &self.check.checker {
            Checker::Compare(comparison) if comparison.mode == Mode::Exact => Cleaning::None,
            _ if self.keeps_blanks => Cleaning::LineEnds,
            _ => Cleaning::TrailingBlanks,
        }
    }

    /// An input as a solution receives it. Only a signature's inputs are read to make that.
    pub fn as_fed(&self, input: &Data) -> Result<Data> {
        let Some(signature) = &self.signature else {
            return Ok(input.clone());
        };
        let text = input.read(Cleaning::LineEnds)?;
        let canonical = signature
            .canonical_input(&String::from_utf8_lossy(&text))
            .map_err(|why| anyhow!("{} does not fit the signature: {why}", input.shown()))?;
        Ok(canonical.as_bytes().into())
    }

    /// Holds an input to the signature and the description, where there are any.
    pub fn validate(&self, input: &Data) -> Result<()> {
        let fed = self.as_fed(input)?;
        let Some(description) = &self.description else {
            return Ok(());
        };
        let text = fed.read(Cleaning::LineEnds)?;
        description
            .validate(&text)
            .with_context(|| format!("{} is not a valid input", input.shown()))
    }

    /// The input description, for work that cannot do without one.
    pub fn described(&self) -> Result<&Description> {
        self.description.as_ref().with_context(|| {
            format!("{0} has no input description: add one to problems/{0}/problem.toml, such as input = \"n in 1..100\"", self.id)
        })
    }

    /// For work that needs what a running contest hides.
    pub fn ensure_unsealed(&self, consequence: &str) -> Result<()> {
        if self.is_sealed {
            bail!("{} is in a running contest, so {consequence}", self.id);
        }
        Ok(())
    }

    /// The solution that writes answers: the one named, or else the only one that should pass.
    pub fn reference(&self) -> Result<&Solution> {
        let mut candidates = self
            .solutions
            .iter()
            .filter(|solution| match &self.reference {
                Some(name) => solution.name == *name,
                None => solution.expectation.should_pass(),
            });
        match (candidates.next(), candidates.next()) {
            (Some(reference), None) => Ok(reference),
            _ => bail!(
                "{0} has no reference solution: put one in solutions/{0}, \
                 and name it in problems/{0}/problem.toml with reference = \"FILE\"",
                self.id
            ),
        }
    }

    /// The order that builds one of this problem's solutions.
    pub fn solution_build<'a>(&'a self, source: &'a Source, profile: Profile) -> BuildRequest<'a> {
        BuildRequest {
            signature: self.signature.as_ref(),
            profile,
            ..self.jury_build(source)
        }
    }

    /// The order that builds a checker, an interactor or a generator.
    pub fn jury_build<'a>(&'a self, source: &'a Source) -> BuildRequest<'a> {
        BuildRequest {
            source,
            signature: None,
            profile: Profile::Normal,
            hidden: &self.hidden,
        }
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

fn discover_solutions(
    workspace: &Workspace,
    folder: &Path,
    notices: &mut Vec<String>,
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
        let entry = entry.with_context(|| format!("cannot list {}", text::shown(folder)))?;
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        if !entry.file_type().is_file() {
            continue;
        }
        if workspace.languages.of_file(path).is_some() {
            let name = path.strip_prefix(folder)?.to_string_lossy().into_owned();
            solutions.push(Solution {
                name,
                ..Solution::load(workspace, path)?
            });
        } else if !NEVER_SOLUTIONS.iter().any(|never| extension == *never) {
            notices.push(format!(
                "{} is ignored: it is in no known language",
                text::shown(path)
            ));
        }
    }
    solutions.sort_by(|a, b| text::natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
    Ok(solutions)
}
