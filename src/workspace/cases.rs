//! Pairs the files of a test folder into cases.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::{Check, Cleaning, Data};
use crate::path::UserPath;
use crate::text;

#[derive(Clone, Debug)]
pub struct Case {
    /// With its group: `large/03`.
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// Why it cannot be judged, if something is wrong with it.
    pub fault: Option<String>,
    /// How its output is checked, where that differs from the problem's other cases.
    pub check: Option<Arc<Check>>,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self {
            name: name.into(),
            input,
            answer,
            fault: None,
            check: None,
        }
    }

    pub fn is_sample(&self) -> bool {
        self.name.split('/').any(|part| {
            part.get(..6)
                .is_some_and(|start| start.eq_ignore_ascii_case("sample"))
        })
    }

    /// Whether `--case PATTERN` selects it: by its name, its group or its name within the group.
    pub fn matches(&self, pattern: &str) -> bool {
        let glob = glob::Pattern::new(pattern.trim_end_matches('/')).ok();
        let groups = self.name.match_indices('/').map(|(at, _)| &self.name[..at]);
        let mut names = groups
            .chain([&*self.name])
            .chain(self.name.rsplit('/').next());
        names.any(|name| name == pattern || glob.as_ref().is_some_and(|glob| glob.matches(name)))
    }
}

/// What editors, archivers and file managers leave behind.
pub fn is_clutter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || ["__MACOSX", "__pycache__"].contains(&&*name)
}

/// A folder's cases: samples first, then in natural order.
#[derive(Default)]
pub struct Cases {
    pub cases: Vec<Case>,
    /// Files that look like tests and are not.
    pub notices: Vec<String>,
}

impl Cases {
    /// Looks `depth` levels down. A folder that does not exist has no cases.
    pub fn discover(folder: &UserPath, depth: usize) -> Result<Self> {
        let mut found = Self::default();
        if !folder.exists() {
            return Ok(found);
        }
        let mut files = BTreeMap::<String, (Vec<UserPath>, Vec<UserPath>)>::new();
        let walk = WalkDir::new(folder)
            .min_depth(1)
            .max_depth(depth)
            .follow_links(true);
        for entry in walk
            .into_iter()
            .filter_entry(|entry| !is_clutter(entry.file_name()))
        {
            let path = match entry {
                Ok(entry) if entry.file_type().is_file() => folder.join(entry.path()),
                Ok(_) => continue,
                // A broken link is a case that fails to open, or else none of our business.
                Err(error) => match error
                    .path()
                    .filter(|path| path.is_symlink() && !path.exists())
                {
                    Some(link) => folder.join(link),
                    None => {
                        return Err(error).context(format!("cannot list {}", folder));
                    }
                },
            };
            let relative = path.strip_prefix(folder)?.to_string_lossy().into_owned();
            let Some((name, extension)) = relative.rsplit_once('.') else {
                continue;
            };
            match extension.to_ascii_lowercase().as_str() {
                "in" => files.entry(name.to_owned()).or_default().0.push(path),
                "out" if is_compiler_output(&path) => {}
                "out" | "ans" => files.entry(name.to_owned()).or_default().1.push(path),
                "txt"
                    if [".in", ".out", ".ans"]
                        .iter()
                        .any(|end| name.ends_with(end)) =>
                {
                    found.notices.push(format!(
                        "{} is ignored: remove the .txt from its name",
                        path
                    ));
                }
                _ => {}
            }
        }
        for (name, (inputs, answers)) in files {
            if inputs.is_empty() && depth > 1 {
                found
                    .notices
                    .push(format!("{} is ignored: it has no .in file", answers[0]));
            } else if !inputs.is_empty() {
                found.cases.push(pair(name, inputs, answers));
            }
        }
        found.sort();
        Ok(found)
    }

    pub fn sort(&mut self) {
        self.cases
            .sort_by(|a, b| text::natural_order(&a.name, &b.name));
        let (samples, rest): (Vec<_>, Vec<_>) = self.cases.drain(..).partition(Case::is_sample);
        self.cases = samples.into_iter().chain(rest).collect();
    }
}

/// `a.out` beside `a.in` may be what `cc` made, and no answer.
fn is_compiler_output(path: &UserPath) -> bool {
    const ELF_AND_MACH_O: [&[u8]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    let head = || Data::File(path.clone()).head(4, Cleaning::None);
    path.ends_with("a.out") && head().is_ok_and(|(head, _)| ELF_AND_MACH_O.contains(&&head[..]))
}

fn pair(name: String, inputs: Vec<UserPath>, answers: Vec<UserPath>) -> Case {
    let fault = agree(&inputs)
        .and(agree(&answers))
        .err()
        .map(|error| format!("{error:#}"));
    let first = |files: Vec<UserPath>| files.into_iter().min().map(Data::File);
    Case {
        fault,
        ..Case::new(
            name,
            first(inputs).expect("a case has an input"),
            first(answers),
        )
    }
}

/// `1.out` and `1.ans` may both exist, as long as it makes no difference.
fn agree(files: &[UserPath]) -> Result<()> {
    let read = |path: &UserPath| Data::File(path.clone()).read(Cleaning::TrailingBlanks);
    for pair in files.windows(2) {
        if read(&pair[0])? != read(&pair[1])? {
            let [a, b] =
                [pair.iter().min(), pair.iter().max()].map(|path| path.expect("two files"));
            bail!("{a} and {b} both exist and differ: delete the wrong one");
        }
    }
    Ok(())
}
