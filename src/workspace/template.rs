//! What a new solution starts as.

use std::fs;

use anyhow::{Context, Result};

use super::{Origin, Problem, Settings, Tree, Workspace, is_clutter};
use crate::driver::{self, Signature};
use crate::language::Language;
use crate::path::UserPath;
use crate::text;

impl Problem {
    /// The folder beside `problem.toml` with what its solutions start as.
    pub const STUBS: &str = "templates";
}

impl Workspace {
    /// The language of a new solution: the one named, `language` in `arbiter.toml`, or else C++.
    pub fn language_or_default(&self, name: Option<&str>) -> Result<&Language> {
        let default = || {
            let name = self.settings.language.as_deref().unwrap_or("cpp");
            (self.languages.named(name))
                .with_context(|| format!("`language` in {} is wrong", Settings::FILE))
        };
        Ok(name.map_or_else(default, |name| self.languages.named(name))?)
    }

    /// Where a problem's first solution in `language` goes, and what it starts as.
    pub fn starter(
        &self,
        id: &str,
        language: &Language,
        signature: Option<&Signature>,
    ) -> Result<(UserPath, String)> {
        let stem = match (&*language.name, signature) {
            ("java", Some(_)) => "Solution",
            ("java", None) => "Main",
            _ => "main",
        };
        let name = format!("{stem}.{}", language.extension());
        let path = self.folders(id)?.solutions.join(name);
        Ok((path, self.template(language, signature)?))
    }

    /// Like [`Self::starter`], for a problem that exists: its own stub comes first.
    pub fn starter_of(&self, problem: &Problem, language: &Language) -> Result<(UserPath, String)> {
        let folders = self.folders(&problem.id)?;
        let home = match &problem.origin {
            Origin::Package { folder, .. } => folder,
            Origin::Workspace | Origin::Lone(_) => &folders.problem,
        };
        if home.is_dir() {
            let tree = Tree::open(home)?;
            let stubs = [
                tree.files(Problem::STUBS)?,
                tree.files("attachments/templates")?,
            ]
            .concat();
            if let Some(stub) = stubs.iter().find(|stub| language.owns(stub)) {
                return Ok((folders.solutions.join(stub.name()), text::read(stub)?));
            }
        }
        let stub = problem.grader().map(|grader| grader.stub(language));
        let (path, usual) = self.starter(&problem.id, language, problem.signature())?;
        Ok((path, stub.transpose()?.flatten().unwrap_or(usual)))
    }

    /// The text of a new solution. A signature's stub comes before the user's own template, whose
    /// `main` would clash with the driver's.
    pub fn template(&self, language: &Language, signature: Option<&Signature>) -> Result<String> {
        if let Some(signature) = signature {
            let lacking = || driver::Dialect::lacking(&language.name);
            let dialect = language.driver.with_context(lacking)?;
            return Ok(driver::stub(dialect, signature));
        }
        match self.own_template(language) {
            Some(path) => text::read(&path),
            None => Ok(built_in(language).to_owned()),
        }
    }

    /// The first file in `templates/` with one of the language's extensions.
    fn own_template(&self, language: &Language) -> Option<UserPath> {
        let folder = self.home().join("templates");
        let entries = fs::read_dir(&folder).ok()?;
        entries
            .flatten()
            .filter(|entry| !is_clutter(&entry.file_name()))
            .map(|entry| folder.join(entry.file_name()))
            .filter(|path| language.owns(path) && !path.is_dir())
            .min()
    }
}

fn built_in(language: &Language) -> &'static str {
    match language.name.as_str() {
        "c" => include_str!("templates/main.c"),
        "cpp" => include_str!("templates/main.cpp"),
        "go" => include_str!("templates/main.go"),
        "java" => include_str!("templates/Main.java"),
        "javascript" => include_str!("templates/main.js"),
        "python" => include_str!("templates/main.py"),
        // Only its first line tells a PyPy program from a CPython one.
        "pypy" => concat!("#!/usr/bin/env pypy3\n", include_str!("templates/main.py")),
        "rust" => include_str!("templates/main.rs"),
        _ => "",
    }
}
