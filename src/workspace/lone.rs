//! A source file that belongs to no problem: its settings, and the tests that other tools keep
//! near it.

use anyhow::{Result, ensure};

use super::{Aide, Case, Cases, Origin, Problem, Solution, Workspace, compete, cph};
use crate::language::Source;
use crate::path::UserPath;
use crate::text;
use crate::units::counted;

const TEST_FOLDERS: [&str; 3] = ["test", "tests", "testcases"];

impl Workspace {
    /// A problem for `source` alone, with the tests found near it if `search` is set.
    pub fn lone_problem(
        &self,
        source: &UserPath,
        search: bool,
        notices: &mut Vec<String>,
    ) -> Result<Problem> {
        // A program that is a folder may keep its tests inside, and otherwise has those beside it.
        if search
            && source.is_dir()
            && let Some(main) = Source::new(source, &self.languages)?.main_file()
        {
            let mut inside = Vec::new();
            let mut problem = self.lone_problem(&source.join(main.name()), search, &mut inside)?;
            if !problem.cases.is_empty() {
                problem.id = source.real()?.name();
                notices.append(&mut inside);
                return Ok(problem);
            }
        }
        let (folder, stem) = (source.folder(), stem_of(source));
        let origin = Origin::Lone(source.clone());
        let mut problem =
            Problem::plain(stem.clone(), origin, folder.clone(), self.settings.limits);
        problem.read_from.extend(settings_files(source));
        if search {
            let mut stems = Vec::from_iter(self.sources_in(&folder)?.iter().map(stem_of));
            stems.push(stem.clone());
            find_tests(&mut problem, source, &Owners { own: stem, stems }, notices)?;
            let places = TEST_FOLDERS.iter().chain(&[cph::FOLDER]);
            problem
                .read_from
                .extend(places.map(|name| folder.join(name)));
        }
        self.read_lone_settings(&mut problem, source, notices)?;

        let reference = match &problem.reference {
            Some(name) => vec![folder.join(name)],
            None => self.aides(source, Aide::BruteForce)?,
        };
        for file in reference {
            match Source::new(&file, &self.languages).and_then(|it| Solution::load(self, it)) {
                Ok(solution) => problem.solutions.push(Solution {
                    name: problem.reference.clone().unwrap_or(solution.name),
                    ..solution
                }),
                Err(error) => notices.push(format!("the reference cannot be used: {error:#}")),
            }
        }
        Ok(problem)
    }
}

fn stem_of(source: &UserPath) -> String {
    source
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Its own, and the one that it shares with its folder.
fn settings_files(source: &UserPath) -> [UserPath; 2] {
    [
        source.with_extension(Problem::FILE),
        source.folder().join(Problem::FILE),
    ]
}

/// The first that exists or, with neither, its own.
pub(super) fn settings_file(source: &UserPath) -> Result<UserPath> {
    let [own, shared] = settings_files(source);
    Ok(if own.is_present()? || !shared.is_present()? {
        own
    } else {
        shared
    })
}

/// The first of: cph's; cargo-compete's; files beside the source that carry its name; a folder of tests; any beside it.
fn find_tests(
    problem: &mut Problem,
    source: &UserPath,
    owners: &Owners,
    notices: &mut Vec<String>,
) -> Result<()> {
    let folder = source.folder();
    let mut beside = Cases::beside(source)?;
    let kept_by_tool = match (cph::file_for(source)?, compete::file_for(source)) {
        (Some(file), _) => cph::read(&file, problem, notices).map(|()| Some(file))?,
        (_, Some(file)) => compete::read(&file, problem, notices).map(|()| Some(file))?,
        (None, None) => None,
    };
    if let Some(file) = kept_by_tool {
        // What `add` and `stress` have added.
        beside.cases.retain(|case| owners.is_own(case));
        beside
            .alternatives
            .retain(|file| owners.owner_of(&file.name()) == Some(&owners.own));
        beside.cases.splice(..0, std::mem::take(&mut problem.cases));
        beside.notices.clear();
        problem.hidden.push(folder);
        problem.case_prefix = format!("{}-", owners.own);
        problem.adopt(file, beside, notices);
        return Ok(());
    }
    let others = owners.take_others(&mut beside);
    let has_own = beside.cases.iter().any(|case| owners.is_own(case));
    let mut places = vec![(folder.clone(), beside, others)];
    for tests in TEST_FOLDERS.map(|name| folder.join(name)) {
        if tests.is_present()? && tests.is_dir() {
            let mut found = Cases::discover(&tests)?;
            let others = owners.take_others_if_shared(&mut found);
            places.push((tests, found, others));
        }
    }
    let is_filled = |place: &(UserPath, Cases, _)| !place.1.cases.is_empty();
    let in_subfolder = places[1..].iter().position(is_filled).filter(|_| !has_own);
    let (tests, found, others) = places.remove(in_subfolder.map_or(0, |index| index + 1));

    // A test that is passed over in silence could be the one that fails.
    for (other, unused, _) in places {
        match unused.cases.len() {
            0 if other != folder => notices.extend(unused.notices),
            0 => {}
            count => notices.push(format!(
                "not run: {} in {other}, for which give --tests {other}",
                counted(count, "case")
            )),
        }
    }
    if tests == folder || !others.is_empty() || found.cases.iter().all(|case| owners.is_own(case)) {
        problem.case_prefix = format!("{}-", owners.own);
    }
    if !others.is_empty() {
        let names = others.join(", ");
        notices.push(format!(
            "not run, being named after other sources: {}",
            text::clipped(&names, 80)
        ));
    }
    problem.adopt(tests, found, notices);
    Ok(())
}

impl Problem {
    /// Replaces the cases with those in a folder.
    pub fn use_tests(
        &mut self,
        workspace: &Workspace,
        folder: &UserPath,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        ensure!(folder.is_dir(), "{folder} is not a folder of tests");
        let mut found = Cases::discover(folder)?;
        self.case_prefix.clear();
        if let Origin::Lone(source) = &self.origin {
            let stems = workspace
                .sources_in(&source.folder())?
                .iter()
                .map(stem_of)
                .collect();
            let owners = Owners {
                own: stem_of(source),
                stems,
            };
            // Only a folder that has tests of this source's own is known to be shared.
            if !source.starts_with(folder)
                && found.cases.iter().any(|case| owners.is_own(case))
                && let others @ [_, ..] = &owners.take_others(&mut found)[..]
            {
                let names = others.join(", ");
                notices.push(format!(
                    "not run, being named after other sources: {}",
                    text::clipped(&names, 80)
                ));
                self.case_prefix = format!("{}-", owners.own);
            }
        }
        if !matches!(&self.origin, Origin::Lone(source) if source.starts_with(folder)) {
            self.read_from.push(folder.clone());
        }
        self.adopt(folder.clone(), found, notices);
        // These tests may tell what the source alone did not.
        if let (Origin::Lone(source), None) = (self.origin.clone(), self.signature()) {
            let limits = self.limits;
            workspace.read_lone_settings(self, &source, notices)?;
            self.limits = limits;
        }
        Ok(())
    }

    pub(super) fn adopt(&mut self, tests: UserPath, found: Cases, notices: &mut Vec<String>) {
        self.cases = found.finish(notices);
        self.hidden.push(tests.clone());
        self.tests = tests;
    }
}

/// The sources that share a folder, by their stems. In a contest's, `b1.in` is for `b.cpp`.
struct Owners {
    own: String,
    stems: Vec<String>,
}

impl Owners {
    /// Of `a` and `a1`, `a1-2` is named after the second.
    fn owner_of(&self, case: &str) -> Option<&String> {
        // A number names a source only among sources that are numbered.
        let is_word = |stem: &str| stem.contains(char::is_alphabetic);
        let stems = self
            .stems
            .iter()
            .filter(|stem| is_word(stem) || !is_word(&self.own));
        stems
            .filter(|stem| is_named_after(case, stem))
            .max_by_key(|stem| (stem.len(), **stem == self.own))
    }

    fn is_own(&self, case: &Case) -> bool {
        self.owner_of(&case.name) == Some(&self.own)
    }

    /// Takes out the cases of the other sources, and returns their names.
    fn take_others(&self, found: &mut Cases) -> Vec<String> {
        let is_others = |name: &str| self.owner_of(name).is_some_and(|it| *it != self.own);
        found.alternatives.retain(|file| !is_others(&file.name()));
        let others = found.cases.extract_if(.., |case| is_others(&case.name));
        others.map(|case| case.name).collect()
    }

    /// In a folder of tests, `big.in` may only be what `big.py` made.
    fn take_others_if_shared(&self, found: &mut Cases) -> Vec<String> {
        let is_numbered = |case: &Case| {
            self.owner_of(&case.name)
                .is_some_and(|stem| stem.len() <= 2 && case.name.len() > stem.len())
        };
        let is_shared =
            found.cases.iter().any(|case| self.is_own(case)) || found.cases.iter().all(is_numbered);
        if is_shared {
            self.take_others(found)
        } else {
            Vec::new()
        }
    }
}

/// `a`, `a1`, `a-2` and `a/3` are named after `a`; `ab` is not, nor is `a12` after `a1`.
fn is_named_after(case: &str, stem: &str) -> bool {
    let Some((start, rest)) = case.split_at_checked(stem.len()) else {
        return false;
    };
    let continues = |c: char| {
        c.is_alphabetic() || c.is_ascii_digit() && stem.ends_with(|c: char| c.is_ascii_digit())
    };
    start.eq_ignore_ascii_case(stem) && !rest.starts_with(continues)
}
