//! Finds the cases in a folder.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::listing::{Kind, Listing};
use super::pairing::{self, Pair, Side};
use super::{Check, Cleaning, Data, alternatives, is_clutter, store};
use crate::path::{UserPath, slashed};
use crate::text;

#[derive(Clone, Debug)]
pub struct Case {
    /// With its group: `large/03`.
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// Other answers that are just as right.
    pub alternatives: Vec<Data>,
    /// Why it cannot be judged, if something is wrong with it.
    pub fault: Option<String>,
    /// How its output is checked, where that differs from the problem's other cases.
    pub check: Option<Arc<Check>>,
    /// For the solution's command line.
    pub args: Vec<String>,
    /// What the solution finds in its working folder, by the names that they have there.
    pub files: Vec<(String, UserPath)>,
}

impl Case {
    /// Starts the name of a case that `stress` has found.
    pub const FROM_STRESS: &str = "stress-";

    pub fn new(name: impl Into<String>, input: Data, answer: Option<Data>) -> Self {
        Self {
            name: name.into(),
            input,
            answer,
            alternatives: Vec::new(),
            fault: None,
            check: None,
            args: Vec::new(),
            files: Vec::new(),
        }
    }

    /// With nothing in its input or its answer.
    pub fn empty(name: &str) -> Self {
        Self::new(name, b""[..].into(), Some(b""[..].into()))
    }

    /// All that bears on a run of it besides its input and answer, for telling identical cases.
    pub fn settings(&self) -> String {
        let Self {
            name: _,
            input: _,
            answer: _,
            alternatives,
            fault,
            check,
            args,
            files,
        } = self;
        format!(
            "{alternatives:?} {fault:?} {args:?} {files:?} {:?}",
            check.as_ref().map(|it| &it.args)
        )
    }

    /// Those of its input and answers that are files.
    pub fn data_files(&self) -> impl Iterator<Item = &UserPath> {
        let answers = self.answer.iter().chain(&self.alternatives);
        answers.chain([&self.input]).filter_map(Data::file)
    }

    pub fn is_sample(&self) -> bool {
        let mut starts = self.name.split('/').filter_map(|part| part.get(..6));
        starts.any(|start| start.eq_ignore_ascii_case("sample"))
    }

    pub fn is_from_stress(&self) -> bool {
        self.name.contains(Self::FROM_STRESS)
    }

    /// Whether `--case PATTERN` selects it: by its name, its group or its name within the group.
    pub fn matches(&self, pattern: &str) -> bool {
        let glob = glob::Pattern::new(pattern.trim_end_matches('/')).ok();
        let groups = self.name.match_indices('/').map(|(at, _)| &self.name[..at]);
        let mut names = groups.chain([&*self.name, pairing::split_name(&self.name).1]);
        names.any(|name| name == pattern || glob.as_ref().is_some_and(|glob| glob.matches(name)))
    }
}

/// A folder's cases: samples first, then in natural order.
#[derive(Clone, Default)]
pub struct Cases {
    pub cases: Vec<Case>,
    /// Files that look like tests and are not.
    pub notices: Vec<String>,
    pub(super) alternatives: Vec<UserPath>,
    /// Every file that was found is a case's.
    pub(super) is_only_tests: bool,
}

impl Cases {
    /// Of a folder that is for tests, to any depth. One that does not exist has none.
    pub fn discover(folder: &UserPath) -> Result<Self> {
        let mut found = Self::default();
        if folder.is_present()? {
            ensure!(
                folder.is_dir(),
                "{folder} should be a folder of tests, and is a file"
            );
            let files = found.list(folder, folder)?;
            found.add(folder, &files, true);
        }
        Ok(found)
    }

    /// Among the other files of a source's folder, and in an `in/` with an `out/` there.
    pub(super) fn beside(listing: &Listing) -> Result<Self> {
        let (folder, mut found) = (&listing.folder, Self::default());
        let mut files = Vec::from_iter(listing.all(Kind::Other).map(UserPath::name));
        let sides = || (listing.all(Kind::Folder)).filter(|it| pairing::is_side_folder(&it.name()));
        if sides().any(|it| pairing::side_of(&it.name()) == Some(Side::Input)) {
            for side in sides() {
                files.extend(found.list(folder, side)?);
            }
        }
        found.add(folder, &files, false);
        Ok(found)
    }

    /// The cases, each with the other answers that were accepted for it.
    pub(super) fn finish(mut self, notices: &mut Vec<String>) -> Vec<Case> {
        notices.append(&mut self.notices);
        alternatives::attach(&mut self.cases, &self.alternatives, notices);
        self.cases
    }

    /// The files below `folder`, by their paths from `top`.
    fn list(&mut self, top: &UserPath, folder: &UserPath) -> Result<Vec<String>> {
        store::recover(folder);
        let notices = self.notices.len();
        store::list_settled(|| {
            self.notices.truncate(notices);
            self.walk(top, folder)
        })
    }

    fn walk(&mut self, top: &UserPath, folder: &UserPath) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
        let mut walk = walk.into_iter();
        while let Some(entry) = walk.next() {
            store::check_entry(&entry)?;
            let path = match &entry {
                Ok(entry) => entry.path(),
                Err(error) => error.path().unwrap_or(folder),
            };
            let (name, file) = (path.file_name().unwrap_or_default(), || folder.join(path));
            let relative = slashed(path.strip_prefix(top)?);
            let is_test =
                || pairing::resembles_test(&relative) || pairing::side_of(&relative).is_some();
            match &entry {
                _ if is_clutter(name) && path != &**folder => {
                    let is_folder = entry.as_ref().is_ok_and(|it| it.file_type().is_dir());
                    if is_folder {
                        walk.skip_current_dir();
                    }
                    // Not what an editor or a Mac has left, nor a file on its way.
                    let name = name.to_string_lossy();
                    let is_tools = ["._", ".#", ".arbiter-"].map(|it| name.starts_with(it));
                    if !is_tools.contains(&true) && pairing::resembles_test(&name)
                        || is_folder && name.starts_with('#')
                    {
                        self.ignore(&file(), &format!("its name starts with `{name:.1}`"));
                    }
                }
                Ok(entry) if entry.file_type().is_dir() => store::recover(path),
                Ok(entry) if entry.file_type().is_file() => files.push(relative),
                Ok(_) if is_test() => self.ignore(&file(), "it is no ordinary file"),
                Ok(_) => {}
                // A broken link to a test is a case that fails to open. Any other may be to a group.
                Err(_) if path.is_symlink() && !path.exists() => {
                    ensure!(
                        path.extension().is_some() && (is_test() || relative.ends_with(".md")),
                        "{} is a link that leads nowhere: mend it or remove it",
                        file()
                    );
                    files.push(relative);
                }
                Err(_) => return (entry.map(|_| files)).context(format!("cannot list {folder}")),
            }
        }
        Ok(files)
    }

    fn ignore(&mut self, file: &UserPath, why: &str) {
        self.notices.push(format!("{file} is ignored: {why}"));
    }

    fn add(&mut self, folder: &UserPath, files: &[String], is_for_tests: bool) {
        let mut files = Vec::from_iter(files.iter().map(String::as_str));
        files.retain(|file| !is_compiler_output(folder, file));
        let pairs = pairing::pair(files.iter().copied());
        let paired = HashSet::<&str>::from_iter(pairs.iter().flat_map(Pair::files));
        self.is_only_tests = paired.len() == files.len() && pairs.iter().all(Pair::is_whole);
        for file in files.iter().filter(|file| !paired.contains(*file)) {
            let path = folder.join(file);
            if path.has_extension(alternatives::EXTENSION) {
                self.alternatives.push(path);
            } else if is_for_tests && pairing::resembles_test(file) {
                self.ignore(&path, "a test's name ends with .in, .out or .ans");
            }
        }
        let has_others = (pairs.iter()).any(|pair| pair.is_whole() || pair.is_surely_a_test());
        for pair in pairs {
            let file = folder.join(pair.files().next().unwrap_or_default());
            let is_sure = pair.is_surely_a_test();
            if pair.inputs.is_empty() {
                if is_sure && (is_for_tests || !is_sources_output(&file)) {
                    self.ignore(&file, "it has no .in file");
                }
            } else if pair.answers.is_empty() && file.name().to_lowercase().ends_with(".in.txt") {
                self.ignore(&file, "remove the .txt from its name");
            } else if pair.is_whole() || is_sure || !has_others {
                self.add_case(folder, pair);
            } else if is_for_tests {
                self.ignore(&file, "it has no answer");
            }
        }
        (self.cases).sort_by(|a, b| text::natural_order(&a.name, &b.name));
        self.cases.sort_by_cached_key(|case| !case.is_sample());
    }

    fn add_case(&mut self, folder: &UserPath, pair: Pair<'_>) {
        let inputs = self.preferred(folder, pair.inputs);
        let answers = self.preferred(folder, pair.answers);
        let agreed = agree(&inputs, Cleaning::LineEnds)
            .and_then(|()| agree(&answers, Cleaning::TrailingBlanks));
        self.cases.push(Case {
            fault: agreed.err().map(|error| format!("{error:#}")),
            ..Case::new(pair.name, inputs[0].clone(), answers.first().cloned())
        });
    }

    /// Of the files on one side of a case, those with a usual extension, or else all.
    fn preferred(&mut self, folder: &UserPath, mut names: Vec<&str>) -> Vec<Data> {
        const USUAL: [&str; 3] = [".in", ".out", ".ans"];
        let is_usual = |name: &str| USUAL.iter().any(|end| name.to_lowercase().ends_with(end));
        names.sort();
        if let Some(usual) = names.iter().copied().find(|name| is_usual(name)) {
            for other in names.extract_if(.., |name| !is_usual(name)) {
                let other = folder.join(other);
                (self.notices).push(format!("{other} is ignored in favour of {usual}"));
            }
        }
        Vec::from_iter(names.iter().map(|name| Data::File(folder.join(name))))
    }
}

/// `a.out`, `a` or `1` beside a test may be what a compiler made.
fn is_compiler_output(folder: &UserPath, file: &str) -> bool {
    const ELF_AND_MACH_O: [&[u8]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    let (_, name) = pairing::split_name(file);
    let head = || Data::File(folder.join(file)).head(4, Cleaning::None);
    (name == "a.out"
        || name.starts_with(['a', 'A']) && !name.contains('.')
        || pairing::is_bare(name))
        && head().is_ok_and(|(head, _)| ELF_AND_MACH_O.contains(&&head[..]))
}

/// `a.out` or `sol.out` may be what a program printed, but `2.out` and `b.ans` are answers.
fn is_sources_output(file: &UserPath) -> bool {
    !file.has_extension("ans") && !file.stem().ends_with(|c: char| c.is_ascii_digit())
}

/// `1.out` and `1.ans` may both exist, as long as it makes no difference.
fn agree(files: &[Data], cleaning: Cleaning) -> Result<()> {
    for (a, b) in files.iter().zip(files.iter().skip(1)) {
        if a.hash(cleaning)? != b.hash(cleaning)? {
            let (a, b) = (a.shown(), b.shown());
            bail!("{a} and {b} both exist and differ: delete the wrong one");
        }
    }
    Ok(())
}
