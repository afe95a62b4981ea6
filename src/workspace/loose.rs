//! A source file that belongs to no problem, and the tests that other tools keep near it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{Case, Cases, Data, Problem, Workspace};
use crate::text;
use crate::units::counted;

impl Workspace {
    /// A problem for `source` alone, with the tests found near it if `search` is set.
    pub fn loose_problem(&self, source: &Path, search: bool) -> Result<Problem> {
        let source = std::path::absolute(source)?;
        let folder = source.parent().unwrap_or(&source);
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let mut problem = Problem {
            id: stem.to_string(),
            limits: self.settings.limits,
            ..Problem::default()
        };
        match cph_file(&source) {
            _ if !search => {}
            Some(file) => problem.adopt_cph(&file)?,
            None => {
                let (tests, cases) = tests_near(folder, &stem)?;
                problem.adopt(tests, cases);
            }
        }
        Ok(problem)
    }
}

impl Problem {
    /// Replaces the cases with those in a folder.
    pub fn use_tests(&mut self, folder: &Path) -> Result<()> {
        ensure!(
            folder.is_dir(),
            "{} is not a folder of tests",
            text::shown(folder)
        );
        let folder = std::path::absolute(folder)?;
        let cases = Cases::discover(&folder, usize::MAX)?;
        self.adopt(folder, cases);
        Ok(())
    }

    fn adopt(&mut self, tests: PathBuf, found: Cases) {
        self.cases = found.cases;
        self.notices.extend(found.notices);
        self.hidden.push(tests.clone());
        self.tests = tests;
    }

    fn adopt_cph(&mut self, path: &Path) -> Result<()> {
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
        let shown = text::shown(path);
        let prob: Prob = serde_json::from_str(&text::read(path)?)
            .with_context(|| format!("{shown} is not a cph problem"))?;
        if prob.interactive {
            bail!(
                "{shown} is an interactive problem, whose samples cannot judge it: give --tests and --interactor"
            );
        }
        if prob
            .custom_checker_path
            .is_some_and(|path| !path.is_empty())
        {
            self.notices.push(format!(
                "the custom checker in {shown} is not used: see --checker"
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
            path.to_owned(),
            Cases {
                cases,
                notices: Vec::new(),
            },
        );
        Ok(())
    }
}

/// `.cph/.NAME_HASH.prob`. The hash is of the source's path, so a moved folder may have several.
fn cph_file(source: &Path) -> Option<PathBuf> {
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
    newest.map(|entry| entry.path())
}

/// The first of: files beside the source that carry its name; `test/` or `tests/`; any beside it.
fn tests_near(folder: &Path, stem: &str) -> Result<(PathBuf, Cases)> {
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
    let mut places = vec![(folder.to_owned(), beside)];
    for tests in ["test", "tests"].map(|name| folder.join(name)) {
        places.push((tests.clone(), Cases::discover(&tests, usize::MAX)?));
    }
    let is_filled = |(_, found): &(PathBuf, Cases)| !found.cases.is_empty();
    let in_subfolder = places[1..].iter().position(is_filled).filter(|_| !has_own);
    let (tests, mut found) = places.remove(in_subfolder.map_or(0, |index| index + 1));

    // A test that is passed over in silence could be the one that fails.
    for (other, unused) in places.into_iter().filter(is_filled) {
        let (count, other) = (counted(unused.cases.len(), "case"), text::shown(&other));
        found.notices.push(format!(
            "not run: {count} in {other}, for which give --tests {other}"
        ));
    }
    if !neighbours.is_empty() && tests == folder {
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
fn belongs_to_a_neighbour(folder: &Path, case: &str) -> bool {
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
fn competitest_cases(folder: &Path, stem: &str) -> Vec<Case> {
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
            Data::File(entry.path()),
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
