//! Starts a checker, an interactor, a brute force or a generator from a template.

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;
use toml_edit::{table, value};

use super::Context;
use super::new::Started;
use crate::driver::Signature;
use crate::language::Source;
use crate::path::UserPath;
use crate::text;
use crate::workspace::{Origin, Problem, Role, write_atomically};

const CHECKER: &str = include_str!("../workspace/templates/checker.py");
const INTERACTOR: &str = include_str!("../workspace/templates/interactor.py");
const GENERATOR: &str = include_str!("../workspace/templates/gen.py");

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Helper {
    Checker,
    Interactor,
    BruteForce,
    Generator,
}

/// Whether a generator or a brute force is still as it was started.
pub fn is_template(cx: Context<'_>, problem: &Problem, file: &UserPath) -> bool {
    let workspace = cx.workspace();
    let language = workspace.languages.of_file(file);
    let template = language.and_then(|it| workspace.template(it, problem.signature()).ok());
    text::read(file).is_ok_and(|it| it == GENERATOR || Some(it) == template)
}

impl Helper {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Checker => "a checker",
            Self::Interactor => "an interactor",
            Self::BruteForce => "a brute force",
            Self::Generator => "a generator",
        }
    }

    /// `solution` is the one being worked on, if that is known.
    pub fn start(
        self,
        cx: Context<'_>,
        problem: &Problem,
        solution: Option<&Source>,
    ) -> Result<Started> {
        match self {
            Self::Checker | Self::Interactor => self.start_jury(cx, problem),
            Self::BruteForce | Self::Generator => self.start_for_stress(cx, problem, solution),
        }
    }

    /// The problem's settings name it.
    fn start_jury(self, cx: Context<'_>, problem: &Problem) -> Result<Started> {
        let (id, settings) = (&problem.id, problem.settings_file()?);
        let has_jury = !problem.check.programs().is_empty() || problem.is_interactive();
        ensure!(
            !has_jury,
            "{id} has a checker or an interactor already: see {settings}"
        );
        let function = problem.signature().map(Signature::checker_template);
        let (key, name, template) = match self {
            Self::Checker => (
                "program",
                "checker.py",
                function.as_deref().unwrap_or(CHECKER),
            ),
            _ => ("interactor", "interactor.py", INTERACTOR),
        };
        ensure!(
            self == Self::Checker || function.is_none() && problem.flow.files() == [None; 2],
            "{id} does not use stdin and stdout, so it cannot be interactive"
        );
        // `a.problem.toml` gets `a.checker.py`.
        let name = settings.name().replace(Problem::FILE, name);
        let file = settings.folder().join(&name);
        let mut made = Vec::new();
        if !file.is_present()? {
            write_atomically(&file, template.as_bytes(), false)?;
            made.push(file);
        }
        made.push(problem.edit_settings(|document| {
            document["check"] = table();
            if function.is_none() {
                document["check"]["mode"] = value("testlib");
            }
            document["check"][key] = value(&name);
        })?);
        let target = match &problem.origin {
            Origin::Lone(source) => source.to_string(),
            _ => id.clone(),
        };
        let next = cx.session.command(&["judge", &target]);
        Ok(Started { made, next })
    }

    /// `stress` finds it by its name. A brute force is in the solution's language.
    fn start_for_stress(
        self,
        cx: Context<'_>,
        problem: &Problem,
        solution: Option<&Source>,
    ) -> Result<Started> {
        let (id, workspace, settings) = (&problem.id, cx.workspace(), problem.settings_file()?);
        let lone = match &problem.origin {
            Origin::Lone(file) => Source::new(file, &workspace.languages).ok(),
            _ => None,
        };
        let own = problem
            .solutions
            .iter()
            .find(|it| it.expectation.should_pass());
        let solution = solution.or(lone.as_ref()).or(own.map(|it| &it.source));
        let Source { path, language } =
            solution.with_context(|| format!("{id} has no solution yet: start one first"))?;
        let (role, name, template) = match self {
            Self::Generator => (Role::Generator, "gen.py".to_owned(), GENERATOR.to_owned()),
            _ => {
                let template = workspace.template(language, problem.signature())?;
                (
                    Role::BruteForce,
                    format!("brute.{}", language.extension()),
                    template,
                )
            }
        };
        let existing = workspace.helpers_for(problem, path, role)?;
        let names = Vec::from_iter(existing.iter().map(UserPath::to_string)).join(", ");
        ensure!(
            names.is_empty(),
            "{id} has {} already: {names}",
            self.in_words()
        );
        let file = match settings.name() == Problem::FILE && !problem.is_in_contest {
            true => settings.folder().join(name),
            false => path.folder().join(format!("{}_{name}", path.stem())),
        };
        write_atomically(&file, template.as_bytes(), false)?;
        let mut words = vec!["stress".to_owned(), path.to_string()];
        if self == Self::Generator && problem.own_description().is_some() {
            words.extend(["--generator".to_owned(), file.to_string()]);
        }
        let (made, next) = (vec![file], cx.session.command(&words));
        Ok(Started { made, next })
    }
}
