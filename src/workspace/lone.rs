//! A source file that belongs to no problem, and the tests that other tools keep near it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{Case, Cases, Data, Origin, Problem, Workspace};
use crate::path::UserPath;
use crate::text;
use crate::units::counted;

const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

impl Workspace {
    /// A problem for `source` alone, with the tests found near it if `search` is set.
    pub fn lone_problem(
        &self,
        source: &UserPath,
        search: bool,
        notices: &mut Vec<String>,
    ) -> Result<Problem> {
        let folder = source.folder();
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let origin = Origin::Lone(source.clone());
        let mut problem = Problem::plain(
            stem.to_string(),
            origin,
            folder.clone(),
            self.settings.limits,
        );
        match cph_file(source) {
            _ if !search => return Ok(problem),
            Some(file) => problem.adopt_cph(&file, notices)?,
            None => {
                let (tests, cases) = tests_near(&folder, &stem)?;
                problem.adopt(tests, cases, notices);
            }
        }
        problem.read_from.extend(
            TEST_FOLDERS
                .iter()
                .chain(&[".cph"])
                .map(|name| folder.join(name)),
        );
        Ok(problem)
    }
}

/// Whether a file beside a source could be one of its tests.
pub(super) fn may_be_test(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    [".in", ".out", ".ans"]
        .iter()
        .any(|end| name.ends_with(end))
        || name.contains("_input")
        || name.contains("_output")
}

impl Problem {
    /// Replaces the cases with those in a folder.
    pub fn use_tests(&mut self, folder: &UserPath, notices: &mut Vec<String>) -> Result<()> {
        ensure!(folder.is_dir(), "{folder} is not a folder of tests");
        self.adopt(
            folder.clone(),
            Cases::discover(folder, usize::MAX)?,
            notices,
        );
        if !matches!(&self.origin, Origin::Lone(source) if source.starts_with(folder)) {
            self.read_from.push(folder.clone());
        }
        Ok(())
    }

    fn adopt(&mut self, tests: UserPath, found: Cases, notices: &mut Vec<String>) {
        self.cases = found.cases;
        notices.extend(found.notices);
        self.hidden.push(tests.clone());
        self.tests = tests;
    }

    fn adopt_cph(&mut self, path: &UserPath, notices: &mut Vec<String>) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Prob {
            name: Option<String>,
            time_limit: Option<f64>,
            memory_limit: Option<f64>,
            #[serde(default)]
            interactive: bool,
            custom_checker_path: Option<String>,
            tests: Vec<Test>,
        }
        #[derive(Deserialize)]
        struct Test {
            input: String,
            output: String,
        }
        let prob: Prob = serde_json::from_str(&text::read(path)?)
            .with_context(|| format!("{path} is not a cph problem"))?;
        if prob.interactive {
            bail!(
                "{path} is an interactive problem, whose samples cannot judge it: give --tests and --interactor"
            );
        }
        if prob
            .custom_checker_path
            .is_some_and(|path| !path.is_empty())
        {
            notices.push(format!(
                "the custom checker in {path} is not used: see --checker"
            ));
        }
        self.title = prob.name;
        self.limits = self.limits.with(
            prob.time_limit
                .and_then(|ms| format!("{ms}ms").parse().ok()),
            prob.memory_limit
                .and_then(|mib| mib.to_string().parse().ok()),
            None,
        );
        let case = |(test, number): (Test, usize)| {
            // cph leaves the expected output blank until the user fills it in.
            let answer = (!test.output.trim().is_empty()).then(|| test.output.as_bytes().into());
            Case::new(number.to_string(), test.input.as_bytes().into(), answer)
        };
        let cases = prob.tests.into_iter().zip(1..).map(case).collect();
        self.adopt(
            path.clone(),
            Cases {
                cases,
                ..Cases::default()
            },
            notices,
        );
        Ok(())
    }
}

/// `.cph/.NAME_HASH.prob`. The hash is of the source's path, so a moved folder may have several.
fn cph_file(source: &UserPath) -> Option<UserPath> {
    let prefix = format!(".{}_", source.file_name()?.to_str()?);
    let is_ours = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let hash = name
            .strip_prefix(&prefix)
            .and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let entries = fs::read_dir(source.with_file_name(".cph"))
        .ok()?
        .flatten()
        .filter(is_ours);
    let newest = entries.max_by_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
    newest.map(|entry| source.join(entry.path()))
}

/// The first of: files beside the source that carry its name; `test/` or `tests/`; any beside it.
fn tests_near(folder: &UserPath, stem: &str) -> Result<(UserPath, Cases)> {
    let mut beside = Cases::discover(folder, 1)?;
    beside.cases.extend(competitest_cases(folder, stem));
    beside.sort();
    let is_own = |case: &Case| is_named_after(&case.name, stem);
    let is_neighbours =
        |case: &mut Case| !is_own(case) && belongs_to_a_neighbour(folder, &case.name);
    let neighbours: Vec<_> = beside
        .cases
        .extract_if(.., is_neighbours)
        .map(|case| case.name)
        .collect();

    let has_own = beside.cases.iter().any(is_own);
    let mut places = vec![(folder.clone(), beside)];
    for tests in TEST_FOLDERS.map(|name| folder.join(name)) {
        places.push((tests.clone(), Cases::discover(&tests, usize::MAX)?));
    }
    let is_filled = |(_, found): &(UserPath, Cases)| !found.cases.is_empty();
    let in_subfolder = places[1..].iter().position(is_filled).filter(|_| !has_own);
    let (tests, mut found) = places.remove(in_subfolder.map_or(0, |index| index + 1));

    // A test that is passed over in silence could be the one that fails.
    for (other, unused) in places.into_iter().filter(is_filled) {
        let count = counted(unused.cases.len(), "case");
        found.notices.push(format!(
            "not run: {count} in {other}, for which give --tests {other}"
        ));
    }
    if !neighbours.is_empty() && tests == *folder {
        let names = neighbours.join(", ");
        found.notices.push(format!(
            "not run, being named after other sources: {}",
            text::clipped(&names, 80)
        ));
    }
    Ok((tests, found))
}

/// `a`, `a1` and `a-2` are named after `a`; `ab` is not, nor is `a12` after `a1`.
fn is_named_after(case: &str, stem: &str) -> bool {
    let Some((start, rest)) = case.split_at_checked(stem.len()) else {
        return false;
    };
    let continues = |c: char| {
        c.is_alphabetic() || c.is_ascii_digit() && stem.ends_with(|c: char| c.is_ascii_digit())
    };
    start.eq_ignore_ascii_case(stem) && !rest.starts_with(continues)
}

/// In a contest's folder, `b1.in` is for `b.cpp`.
fn belongs_to_a_neighbour(folder: &UserPath, case: &str) -> bool {
    const SOURCES: [&str; 8] = ["c", "cc", "cpp", "rs", "py", "java", "go", "js"];
    let stem = case.trim_end_matches(|c: char| !c.is_alphabetic());
    let stems = [stem.to_owned(), stem.to_uppercase(), stem.to_lowercase()];
    !stem.is_empty()
        && stems.iter().any(|stem| {
            SOURCES
                .iter()
                .any(|end| folder.join(format!("{stem}.{end}")).exists())
        })
}

/// competitest.nvim's `STEM_input0.txt` and `STEM_output0.txt`.
fn competitest_cases(folder: &UserPath, stem: &str) -> Vec<Case> {
    let case = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let number = name
            .strip_prefix(stem)?
            .strip_prefix("_input")?
            .strip_suffix(".txt")?;
        let answer = folder.join(format!("{stem}_output{number}.txt"));
        let answer = answer.exists().then_some(Data::File(answer));
        Some(Case::new(
            format!("{stem}_{number}"),
            Data::File(folder.join(&name)),
            answer,
        ))
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(case)
        .collect()
}
