//! A package from Polygon, where Codeforces problems are made: `problem.xml` and what it names.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use roxmltree::{Document, Node};

use super::draft::{CheckTable, headers};
use super::{Draft, slug};
use crate::language::{Languages, Source};
use crate::path::UserPath;
use crate::verdict::Expectation;
use crate::workspace::{Data, Tree};

const MANIFEST: &str = "problem.xml";

pub fn is_package(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

pub fn draft(tree: &Tree, name: &str, languages: &Languages) -> Result<Draft> {
    let mut draft = Draft::default();
    let xml = draft.take_in(tree, MANIFEST)?.unwrap_or_default();
    check_depth(&xml)?;
    let document = Document::parse(xml.trim_start()).context("problem.xml is not valid XML")?;
    let problem = document.root_element();
    draft.id = slug(problem.attribute("short-name").unwrap_or(name));
    let mut reader = Reader {
        tree,
        languages,
        problem,
        draft,
    };
    reader.read_description()?;
    reader.read_jury()?;
    reader.read_tests()?;
    reader.read_solutions()?;
    Ok(reader.draft)
}

struct Reader<'a> {
    tree: &'a Tree,
    languages: &'a Languages,
    problem: Node<'a, 'a>,
    draft: Draft,
}

impl Reader<'_> {
    fn read_description(&mut self) -> Result<()> {
        let name = in_english(all(self.problem, "names/name"));
        let title = name.and_then(|name| name.attribute("value"));
        self.draft.manifest.title = title.map(str::to_owned);

        let mut statements = all(self.problem, "statements/statement");
        statements.retain(|it| it.attribute("type") == Some("application/x-tex"));
        if let Some(path) = in_english(statements).and_then(|it| it.attribute("path"))
            && let Some(text) = self.draft.take_in(self.tree, path)?
        {
            self.draft.set_statement(&text);
        }
        Ok(())
    }

    fn read_jury(&mut self) -> Result<()> {
        let graders = all(self.problem, "files/resources/file/assets/asset");
        ensure!(
            graders
                .iter()
                .all(|it| it.attribute("name") != Some("solution")),
            "its solutions are built with a grader, which is not supported"
        );
        let program = self.bring("checker", "check.cpp")?;
        let interactor = self.bring("interactor", "")?;
        if program.is_none() {
            ensure!(
                interactor.is_none(),
                "it has an interactor and no checker for what that writes"
            );
            let notice = "it has no checker: outputs are compared token by token";
            self.draft.notices.push(notice.to_owned());
            return Ok(());
        }
        self.draft.manifest.check = Some(CheckTable {
            mode: "testlib",
            program,
            interactor,
            ..CheckTable::default()
        });
        Ok(())
    }

    /// Adds the checker or the interactor, with its headers. Polygon keeps a copy at `spare`.
    fn bring(&mut self, role: &str, spare: &str) -> Result<Option<String>> {
        let assets = all(self.problem, &format!("assets/{role}"));
        let named = assets.first().and_then(|asset| source_path(*asset));
        let places = named.into_iter().chain([spare]);
        let places = places.map(|name| self.tree.path(name));
        let places = places.collect::<Result<Vec<_>>>()?;
        let Some(path) = places.into_iter().find(|path| path.is_file()) else {
            ensure!(assets.is_empty(), "the source of its {role} is missing");
            return Ok(None);
        };
        ensure!(
            self.languages.of_file(&path).is_some(),
            "its {role}, {}, is in no known language: add one to arbiter.toml, as [languages.NAME]",
            self.tree.name_of(&path)
        );
        for folder in [PathBuf::from("files"), path.with_file_name("")] {
            let found = headers(Path::new(""), self.tree.entries(folder)?);
            self.draft.helpers.extend(found);
        }
        let code = self.tree.text(&path)?.unwrap_or_default();
        if code.contains("\"testlib.h\"")
            && !self.draft.helpers.contains_key(Path::new("testlib.h"))
        {
            self.draft.notices.push(format!(
                "its {role} needs testlib.h, which it lacks: put that beside problem.toml"
            ));
        }
        let name = Path::new(role).with_extension(path.extension().unwrap_or_default());
        let shown = name.to_string_lossy().into_owned();
        self.draft.helpers.insert(name, Data::File(path));
        Ok(Some(shown))
    }

    fn read_tests(&mut self) -> Result<()> {
        let mut testsets = all(self.problem, "judging/testset");
        testsets.sort_by_key(|testset| testset.attribute("name") != Some("tests"));
        let (&testset, others) = testsets
            .split_first()
            .context("problem.xml has no <testset> in <judging>")?;
        for name in others.iter().filter_map(|other| other.attribute("name")) {
            let notice = format!("the test set `{name}` is left out");
            self.draft.notices.push(notice);
        }
        let judging = testset.parent().unwrap_or(testset);
        ensure!(
            matches!(judging.attribute("run-count"), None | Some("1")),
            "it runs a solution several times on a test, and multi-pass problems are not supported"
        );
        let manifest = &mut self.draft.manifest;
        manifest.trim_input = Some(false);
        manifest.set_limits(
            Some(field(testset, "time-limit", "ms")?),
            Some(field(testset, "memory-limit", "B")?),
        );
        let is_interactive = manifest.check.iter().any(|it| it.interactor.is_some());
        if !is_interactive {
            let file = |name| judging.attribute(name).unwrap_or_default();
            manifest.set_files(file("input-file"), file("output-file"))?;
        }

        let tests = all(testset, "tests/test");
        let has_points = |test: &Node| {
            let points = test.attribute("points").and_then(|text| text.parse().ok());
            points.is_some_and(|points: f64| points > 0.0)
        };
        if tests.iter().any(has_points) {
            let notice = "scoring is not supported: each case passes or fails, for no points";
            self.draft.notices.push(notice.to_owned());
        }
        let count: usize = field(testset, "test-count", "")?;
        ensure!(
            (1..=Tree::MOST_FILES).contains(&count),
            "problem.xml: <test-count> must be from 1 to {}",
            Tree::MOST_FILES
        );
        let inputs: String = field(testset, "input-path-pattern", "")?;
        let answers: String = field(testset, "answer-path-pattern", "")?;
        for number in 1..=count {
            let file = |pattern: &str, is_needed: bool| {
                let path = self.tree.path(expand(pattern, number)?)?;
                ensure!(
                    path.is_file() || !is_needed,
                    "{} is missing. A standard package lacks the generated tests and the answers: \
                     download the full one, for Linux",
                    self.tree.name_of(&path)
                );
                Ok(path.is_file().then_some(Data::File(path)))
            };
            let attribute = |name| tests.get(number - 1)?.attribute(name);
            let name = match (attribute("sample"), attribute("group")) {
                (Some("true"), _) => format!("sample/{number:02}"),
                (_, Some(group)) if !group.is_empty() => format!("{}/{number:02}", slug(group)),
                _ => format!("{number:02}"),
            };
            let (input, answer) = (file(&inputs, true)?, file(&answers, !is_interactive)?);
            if let Some(input) = input {
                self.draft.add_case(&name, input, answer)?;
            }
        }
        Ok(())
    }

    fn read_solutions(&mut self) -> Result<()> {
        for solution in all(self.problem, "assets/solutions/solution") {
            let Some(name) = source_path(solution) else {
                continue;
            };
            let path = self.tree.path(name)?;
            let tag = solution.attribute("tag").unwrap_or_default();
            let source = self.source(solution, &path);
            match source.and_then(|source| Ok((source, expectation(tag)?))) {
                Ok((source, expectation)) => {
                    let name = name.rsplit('/').next().unwrap_or(name);
                    self.draft.add_solution(name, &source, &expectation)?;
                    if tag == "main" {
                        self.draft.manifest.reference = Some(name.to_owned());
                    }
                }
                Err(why) => {
                    self.draft.notices.push(format!("left out ({why}): {name}"));
                }
            }
        }
        Ok(())
    }

    /// The error is why it cannot be run, in a few words.
    fn source(&self, solution: Node, path: &UserPath) -> Result<Source> {
        ensure!(path.is_file(), "missing");
        let source = Source::new(path, self.languages).ok();
        let mut source = source.context("no known language")?;
        let sources = all(solution, "source");
        match sources.first().and_then(|source| source.attribute("type")) {
            Some("python.2" | "python.pypy2") => bail!("Python 2"),
            Some(kind) if kind.starts_with("python.pypy") => {
                source.language = Arc::clone(self.languages.named("pypy")?);
            }
            _ => {}
        }
        Ok(source)
    }
}

fn expectation(tag: &str) -> Result<Expectation> {
    let written = match tag {
        "main" | "accepted" => "AC",
        "wrong-answer" | "presentation-error" => "WA",
        "time-limit-exceeded" => "TLE",
        "memory-limit-exceeded" => "MLE",
        "time-limit-exceeded-or-accepted" => "AC, allow TLE",
        "time-limit-exceeded-or-memory-limit-exceeded" => "TLE|MLE",
        "rejected" => "WA|TLE|MLE|OLE|RE",
        _ => bail!("tagged `{tag}`"),
    };
    written.parse().map_err(anyhow::Error::msg)
}

/// The elements at a path such as `names/name`.
fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|child| child.has_tag_name(name)).collect()
    })
}

fn in_english<'a, 'x>(choices: Vec<Node<'a, 'x>>) -> Option<Node<'a, 'x>> {
    let is_foreign = |choice: &Node| choice.attribute("language") != Some("english");
    choices.into_iter().min_by_key(is_foreign)
}

fn source_path<'a>(asset: Node<'a, '_>) -> Option<&'a str> {
    all(asset, "source").first()?.attribute("path")
}

/// The text of a child element, which Polygon writes without its `unit`.
fn field<T: FromStr<Err: std::fmt::Display>>(node: Node, name: &str, unit: &str) -> Result<T> {
    let text = all(node, name).first().and_then(Node::text);
    let text = text.with_context(|| format!("problem.xml has no <{name}>"))?;
    let parsed = format!("{}{unit}", text.trim()).parse();
    parsed.map_err(|why| anyhow!("problem.xml: <{name}>: {why}"))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn expand(pattern: &str, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().with_context(|| format!("problem.xml: `{pattern}` is not a pattern like tests/%02d"))
}

/// The parser recurses, so elements that nest without end would overflow the stack.
fn check_depth(xml: &str) -> Result<()> {
    const MOST_DEPTH: usize = 100;
    let mut depth = 0usize;
    for tag in xml.split('<').skip(1) {
        let is_empty = tag.split('>').next().is_some_and(|tag| tag.ends_with('/'));
        match tag.chars().next() {
            Some('/') => depth = depth.saturating_sub(1),
            Some('?' | '!') => {}
            _ => depth += usize::from(!is_empty),
        }
        ensure!(
            depth <= MOST_DEPTH,
            "problem.xml nests over {MOST_DEPTH} deep"
        );
    }
    Ok(())
}
