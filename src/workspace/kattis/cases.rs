//! `data/`: the cases, and the output validator's flags for each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::config::Config;
use super::yaml::Value;
use crate::path::UserPath;
use crate::workspace::{Case, Data, Tree};

const GROUPS: [&str; 2] = ["sample", "secret"];
/// These test the validators, not the submissions.
const NOT_CASES: [&str; 5] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "valid_output",
    "bad",
];

/// In the format's order, which is lexicographic. Each case comes with its validator's flags.
pub fn read(
    tree: &Tree,
    config: &Config,
    notices: &mut Vec<String>,
) -> Result<Vec<(Case, Vec<String>)>> {
    let data = tree.path("data")?;
    for entry in tree.entries(&data)? {
        let is_known = |name: &&str| entry.ends_with(name);
        let is_tests = entry.is_dir() || entry.extension().is_some_and(|end| end == "in");
        if is_tests && !GROUPS.iter().chain(&NOT_CASES).any(is_known) {
            notices.push(format!(
                "{} is ignored: cases are in data/sample and data/secret",
                tree.name_of(&entry)
            ));
        }
    }
    let mut flags = Flags::new(tree, config);
    let mut cases = Vec::new();
    for group in GROUPS {
        for file in tree.files(data.join(group))? {
            let inside = file.strip_prefix(&data)?;
            let is_dashed = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b"-");
            match file.extension().and_then(|end| end.to_str()) {
                _ if inside.iter().any(is_dashed) => {}
                Some("in") => {
                    let name = inside.with_extension("").to_string_lossy().into_owned();
                    let args = flags.of_case(&file)?;
                    cases.push((case(name, file, config)?, args));
                }
                Some("ans") if !file.with_extension("in").exists() => notices.push(format!(
                    "{} is ignored: it has no .in file",
                    tree.name_of(&file)
                )),
                _ => {}
            }
        }
    }
    ensure!(
        !cases.is_empty(),
        "it has no test cases: they are NAME.in and NAME.ans, in data/sample and data/secret"
    );
    cases.sort_by(|(a, _), (b, _)| a.name.split('/').cmp(b.name.split('/')));
    Ok(cases)
}

fn case(name: String, input: UserPath, config: &Config) -> Result<Case> {
    ensure!(
        !input.with_extension("files").is_dir(),
        "data/{name}.files gives files to the submission, which is not supported"
    );
    let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
    let is_lacking = answer.is_none() && !config.is_interactive;
    Ok(Case {
        fault: is_lacking.then(|| format!("data/{name}.ans is missing")),
        ..Case::new(name, Data::File(input), answer.map(Data::File))
    })
}

/// The validator's flags for an input that is not the package's, such as one made by `stress`.
pub fn usual_flags(tree: &Tree, config: &Config) -> Result<Vec<String>> {
    Flags::new(tree, config).of_case(&tree.path("data/secret/.in")?)
}

/// A case has the flags of its own file, or else of the nearest group that sets any.
struct Flags<'a> {
    tree: &'a Tree,
    config: &'a Config,
    of_folders: HashMap<PathBuf, Option<Vec<String>>>,
}

impl<'a> Flags<'a> {
    fn new(tree: &'a Tree, config: &'a Config) -> Self {
        Self {
            tree,
            config,
            of_folders: HashMap::new(),
        }
    }

    fn of_case(&mut self, input: &Path) -> Result<Vec<String>> {
        let mut flags = self.of_file(&input.with_extension("yaml"))?;
        let folders = input.ancestors().skip(1);
        for folder in folders.take_while(|folder| **folder != **self.tree.root()) {
            if !self.of_folders.contains_key(folder) {
                let own = self.of_file(&folder.join("test_group.yaml"))?;
                let own = own.or(self.of_file(&folder.join("testdata.yaml"))?);
                self.of_folders.insert(folder.to_owned(), own);
            }
            flags = flags.or_else(|| self.of_folders[folder].clone());
        }
        let common = self.config.validator_flags.iter().cloned();
        Ok(common.chain(flags.unwrap_or_default()).collect())
    }

    fn of_file(&self, file: &Path) -> Result<Option<Vec<String>>> {
        if !file.exists() {
            return Ok(None);
        }
        self.config.refuse_constants_in(self.tree, file)?;
        let yaml = Value::read(self.tree, file)?;
        let args = yaml.get("args");
        ensure!(
            args.words()?.is_empty(),
            "{}: arguments for the submission are not supported",
            args.place()
        );
        let keys = ["output_validator_args", "output_validator_flags"];
        let flags = keys
            .map(|key| yaml.get(key))
            .into_iter()
            .find(Value::is_set);
        flags.map(|flags| flags.words()).transpose()
    }
}
