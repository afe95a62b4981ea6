//! What each command prints, word for word. After a deliberate change, run these tests with
//! `UPDATE_SNAPSHOTS=1` and read the diff of `snapshots/`.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write as _};
use std::net::TcpStream;
use std::process::Stdio;

use regex_lite::{Captures, Regex};
use rustix::process::{Pid, Signal, kill_process};

use crate::import::task;
use crate::released::workspace;
use crate::support::*;

/// The limits in these tests. They are far from anything measured, and are not masked.
const LIMITS: [&str; 7] = [
    "20 s", "25 s", "30 s", "256 MiB", "320 MiB", "384 MiB", "512 MiB",
];

/// What differs between runs or machines, and what stands for it.
const MASKS: &[(&str, &str)] = &[
    (r" in [\d.]+ m?s\b", " in [time]"),
    (
        r#""((?:cpu|wall|median|spread|min|max)_ms|memory_kib)":[\d.]+"#,
        r#""$1":[measured]"#,
    ),
    (r#""containment":\{[^}]*\}"#, r#""containment":[machine]"#),
    // The slowest of shapes that all take no time.
    (
        r#"( on |"worst_shape":")(?:random|the least parameters)"#,
        "$1[shape]",
    ),
    (r#""fingerprint":"\w+""#, r#""fingerprint":[hash]"#),
    (r#"\btime="[\d.]+""#, r#"time="[time]""#),
    (r"(?s)<style>.*</style>", "<style>[css]</style>"),
    (
        r#"(<div role="img" aria-label="[^"]*").*</div>"#,
        "$1[chart]</div>",
    ),
    // Two spaces set these off, but they are in no column.
    (r"(?m)^(\w.*)  [\d.]+ m?s  [\d.]+ \w+", "$1  [time]  [size]"),
    (r"cache  [\d.]+ \w+ of", "cache  [size] of"),
    (r"127\.0\.0\.1:\d+", "127.0.0.1:[port]"),
    // Not part of any output: JSON is folded so that a diff of it can be read.
    (r#"([\[,])\{""#, "$1↩\n{\""),
];

fn replace(text: &str, pattern: &str, with: &str) -> String {
    Regex::new(pattern).unwrap().replace_all(text, with).into()
}

/// Masks times and sizes, but not the limits in a heading. One in a column keeps its width.
fn mask_measures(text: &str) -> String {
    let measure = Regex::new(r"( *)\b(\d+(?:\.\d+)? (?:(m?s)|[KMG]?i?B)\b)( ·)?").unwrap();
    let mask = |found: &Captures<'_>| {
        let (gap, end) = (&found[1], found.get(4).map_or("", |end| end.as_str()));
        if LIMITS.contains(&&found[2]) || !end.is_empty() && found.get(3).is_some() {
            return found[0].to_owned();
        }
        let name = found.get(3).map_or("[size]", |_| "[time]");
        match gap.len() {
            0 | 1 => format!("{gap}{name}{end}"),
            gap => format!("{name:>0$}{end}", gap + found[2].len()),
        }
    };
    measure.replace_all(text, mask).into()
}

/// Commands run in one folder, and all that they said.
struct Transcript {
    folder: Folder,
    text: String,
}

impl Transcript {
    fn new(folder: Folder) -> Self {
        let text = String::new();
        Self { folder, text }
    }

    fn write(&mut self, name: &str, content: &str) -> &mut Self {
        self.folder.write(name, content);
        self
    }

    fn record(&mut self, arguments: &str, outcome: &Outcome) -> &mut Self {
        let code = outcome.code.expect("it ends by itself");
        _ = writeln!(self.text, "$ arbiter {arguments}\nexit: {code}");
        self.section("stdout", &outcome.stdout);
        self.section("stderr", &outcome.stderr);
        self.text += "\n";
        self
    }

    fn section(&mut self, title: &str, content: &str) {
        if !content.is_empty() {
            _ = write!(self.text, "--- {title}\n{content}");
            if !content.ends_with('\n') {
                self.text += "[no newline]\n";
            }
        }
    }

    fn run(&mut self, arguments: &str) -> &mut Self {
        let outcome = self.folder.run(arguments);
        self.record(arguments, &outcome)
    }

    fn feed(&mut self, arguments: &str, stdin: &str) -> &mut Self {
        let outcome = self.folder.run_with_stdin(arguments, stdin);
        self.record(&format!("{arguments} <<< {stdin:?}"), &outcome)
    }

    /// Records every file below `name`.
    fn files(&mut self, name: &str) -> &mut Self {
        for file in self.folder.files(name) {
            let path = format!("{name}/{file}");
            self.section(&format!("file {path}"), &self.folder.read(&path));
        }
        self.text += "\n";
        self
    }

    fn mask(&mut self, pattern: &str, with: &str) -> &mut Self {
        self.text = replace(&self.text, pattern, with);
        self
    }

    #[track_caller]
    fn check(&mut self, name: &str) {
        for root in [
            &self.folder.root().canonicalize().unwrap(),
            self.folder.root(),
        ] {
            self.text = self.text.replace(root.to_str().unwrap(), "[folder]");
        }
        for (pattern, with) in MASKS {
            self.mask(pattern, with);
        }
        assert_snapshot(&format!("snapshots/{name}"), &mask_measures(&self.text));
    }
}

const WRONG: &str = "print(sum(map(int, input().split())) % 10)\n";
const RIGHT: &str = "print(sum(map(int, input().split())))\n";

/// The released workspace and, outside its solutions, three files that fail. `None` without Python.
fn with_failures() -> Option<Transcript> {
    let folder = workspace();
    let raises = folder.read("solutions/sum/raises.py");
    folder
        .write("wrong.py", WRONG)
        .write("crash.py", raises.replace("# expect: RE\n", ""))
        .write("broken.toy", "echo oops\n");
    has(&["python"]).then(|| Transcript::new(folder))
}

#[test]
fn judge() {
    let Some(mut it) = with_failures() else {
        return;
    };
    it.run("judge sum")
        .run("judge solutions/sum/main.py --case sample")
        .run("judge sum wrong.py")
        .run("judge sum crash.py")
        .run("judge sum broken.toy")
        .run("judge sum wrong.py --case large --tolerance 1e-6 --time-limit 25s")
        .run("judge sum wrong.py crash.py --fail-fast -j 1")
        .run("judge echo wrong.toy")
        .run("judge twice")
        .write("a.absent", "")
        .run("judge sum a.absent")
        .check("judge");
}

#[test]
fn judge_in_each_format() {
    for format in ["json", "junit", "markdown", "html"] {
        let Some(mut it) = with_failures() else {
            return;
        };
        let files = "main.py wrong.py crash.py broken.toy";
        it.run(&format!("judge sum {files} --format {format}"))
            .check(&format!("judge_{format}"));
    }
}

#[test]
fn judge_in_colour() {
    let Some(mut it) = with_failures() else {
        return;
    };
    it.run("judge sum wrong.py --color always")
        .mask("\x1b", "␛")
        .check("judge_colour");
}

#[test]
fn a_lone_file() {
    if !has(&["python"]) {
        return;
    }
    Transcript::new(Folder::new())
        .write("a.py", WRONG)
        .run("judge a.py")
        .write("test/sample-1.in", "1 2\n")
        .write("test/sample-1.out", "3\n")
        .run("judge a.py --time-limit 20s")
        .write("data/big.in", "60 70\n")
        .write("data/big.out", "130\n")
        .run("judge a.py --tests data --mode lines --time-limit 20s")
        .write("brute.py", RIGHT)
        .write("gen.py", "print(60, 70)\n")
        .run("stress a.py --against brute.py --generator gen.py --seed 1 --runs 1 -j 1 --time-limit 20s")
        .files("test")
        .check("lone_file");
}

fn with_package(folder: Folder) -> Transcript {
    let config = "name: Add\nproblem_format_version: 2023-07-draft\n\
                  limits:\n  time_limit: 20\n  memory: 512\n";
    folder
        .write("add/problem.yaml", config)
        .write("add/data/sample/1.in", "1 2\n")
        .write("add/data/sample/1.ans", "3\n")
        .write("add/data/secret/1.in", "60 70\n")
        .write("add/data/secret/1.ans", "130\n")
        .write("add/submissions/accepted/right.py", RIGHT)
        .write("add/submissions/wrong_answer/wraps.py", WRONG);
    Transcript::new(folder)
}

#[test]
fn a_package() {
    if !has(&["python"]) {
        return;
    }
    with_package(Folder::new())
        .write("mine.py", WRONG)
        .run("judge add")
        .run("judge add mine.py")
        .run("verify add")
        .run("run add accepted/right.py --case secret/1")
        .run("show add")
        .check("package");
}

#[test]
fn verify() {
    let Some(mut it) = with_failures() else {
        return;
    };
    if !has(&["pypy"]) {
        return;
    }
    it.run("verify")
        .run("verify echo --format markdown")
        .run("verify sum --case sample")
        .write("solutions/echo/a.absent", "")
        .run("verify echo")
        .run("verify echo --skip-missing")
        .check("verify");
}

#[test]
fn shards_and_merge() {
    let Some(mut it) = with_failures() else {
        return;
    };
    it.write("solutions/sum/wrong.py", WRONG)
        .run("verify echo sum --shard 1/2 --report 1.json")
        .run("verify echo sum --shard 2/2 --report 2.json --format json")
        .run("merge 2.json 1.json")
        .run("merge 1.json")
        .run("merge 1.json 1.json")
        .check("shards");
}

#[test]
fn verify_changed() {
    if !has_program("git") {
        return;
    }
    let folder = workspace();
    for arguments in ["init -q -b main", "add .", "commit -qm first"] {
        git(&folder, arguments);
    }
    Transcript::new(folder)
        .run("verify --changed main")
        .write("solutions/sum/new.toy", "read -r a b\necho $((b + a))\n")
        .run("verify --changed main")
        .mask(r"\b[0-9a-f]{7,64}\b", "[commit]")
        .check("verify_changed");
}

#[test]
fn run() {
    let Some(mut it) = with_failures() else {
        return;
    };
    it.feed("run solutions/sum/main.py", "4 5\n")
        .run("run sum main.py --case sample")
        .run("run sum wrong.py --case large/1")
        .run("run sum crash.py --case large/1")
        .run("run sum broken.toy --case sample")
        .run("run echo right.toy --case sample")
        .check("run");
}

#[test]
fn add() {
    let Some(mut it) = with_failures() else {
        return;
    };
    it.write("in.txt", "5 6\n")
        .write("out.txt", "11\n")
        .run("add sum given --input in.txt --answer out.txt")
        .run("add sum given --input in.txt --answer out.txt")
        .feed("add sum", "7 8\n")
        .feed("add sum", "7 800\n")
        .write("testdata/sum/open.in", "20 22\n")
        .run("add sum --fill")
        .run("add sum --fill")
        .write("solutions/sum/wrong.py", WRONG)
        .feed("add sum disputed", "9 9\n")
        .feed("add sum disputed --force", "9 9\n")
        .files("testdata/sum")
        .check("add");
}

#[test]
fn add_generated() {
    let Some(mut it) = with_failures() else {
        return;
    };
    it.run("add sum --generate 3")
        .files("testdata/sum")
        .run("add twice --generate 3")
        .check("add_generated");
}

#[test]
fn stress() {
    let Some(mut it) = with_failures() else {
        return;
    };
    for arguments in [
        "shell.toy --runs 3",
        "shell.toy --runs 3 --format json",
        "crash.py --runs 200 --no-save",
        "wrong.py --runs 200 --no-save --format json",
        "wrong.py --runs 200",
        "broken.toy --runs 1",
    ] {
        it.run(&format!("stress sum {arguments} --seed 1 -j 1"));
    }
    it.files("testdata/sum").check("stress");
}

#[test]
fn bench() {
    let Some(mut it) = with_failures() else {
        return;
    };
    for format in ["human", "markdown", "json"] {
        it.run(&format!(
            "bench sum main.py wrong.py --runs 1 --format {format}"
        ));
    }
    it.check("bench");
}

#[test]
fn list_and_show() {
    Transcript::new(workspace())
        .run("list")
        .run("list --format json")
        .run("show sum")
        .run("show twice")
        .run("show echo")
        .run("show sum --format json")
        .check("list_and_show");
}

#[test]
fn init_and_new() {
    Transcript::new(Folder::new())
        .run("init w")
        .run("init w")
        .run("-C w list")
        .run("-C w new a --lang py --time-limit 20s")
        .run("-C w new a --lang c")
        .run("-C w new a --lang c")
        .run("-C w new b --lang py --signature 'twice(n: int) -> int'")
        .files("w")
        .run("init w --github")
        .check("init_and_new");
}

#[test]
fn import() {
    // A package's Python is marked for PyPy where that is installed.
    if !has(&["pypy"]) {
        return;
    }
    with_package(Folder::new())
        .write("w/arbiter.toml", "")
        .write("plain/1.in", "1 2\n")
        .write("plain/1.out", "3\n")
        .write(
            "task.json",
            &task("A. Sum", "https://example.com/a").to_string(),
        )
        .run("-C w import ../add")
        .run("-C w import ../add")
        .run("-C w import ../add --force")
        .run("-C w import ../plain --id tests")
        .run("-C w import ../task.json --lang py")
        .files("w")
        .check("import");
}

#[test]
fn listen() {
    let mut it = Transcript::new(Folder::new());
    it.write("arbiter.toml", "");
    let mut command = it.folder.command("listen --port 0");
    let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = Running(command.spawn().unwrap());
    let mut stdout = BufReader::new(child.0.stdout.take().unwrap());
    let mut stderr = BufReader::new(child.0.stderr.take().unwrap());
    let (mut printed, mut told) = (String::new(), String::new());
    stderr.read_line(&mut told).unwrap();
    let address = Regex::new(r"127\.0\.0\.1:\d+").unwrap();
    let mut stream = TcpStream::connect(address.find(&told).unwrap().as_str()).unwrap();
    let mut task = task("A. Sum", "https://example.com/a");
    task["batch"]["size"] = 1.into();
    let body = task.to_string();
    let head = format!("POST / HTTP/1.1\r\ncontent-length: {}", body.len());
    write!(stream, "{head}\r\n\r\n{body}").unwrap();
    while !printed.contains("next:") {
        assert_ne!(stdout.read_line(&mut printed).unwrap(), 0, "{printed}");
    }
    kill_process(Pid::from_child(&child.0), Signal::INT).unwrap();
    stdout.read_to_string(&mut printed).unwrap();
    stderr.read_to_string(&mut told).unwrap();
    let outcome = Outcome {
        code: child.0.wait().unwrap().code(),
        stdout: printed,
        stderr: told,
    };
    it.record("listen --port 0", &outcome).check("listen");
}

/// With no toolchain to find, no containment and an empty cache, every machine is the same.
#[test]
fn doctor_and_clean() {
    let mut it = Transcript::new(Folder::new());
    for arguments in ["doctor", "doctor --format json", "clean"] {
        let mut command = it.folder.command(arguments);
        command
            .env("PATH", it.folder.path("bin"))
            .env("ARBITER_DISABLE", "all")
            .env("ARBITER_CACHE_DIR", it.folder.path("cache"));
        it.record(arguments, &Outcome::of(&mut command));
    }
    it.mask(r"(?m)^  . procfs .*", "  [procfs]")
        .mask(r#""size_kib":\d+"#, r#""size_kib":[measured]"#)
        .check("doctor_and_clean");
}

#[test]
fn completions() {
    let mut it = Transcript::new(Folder::new());
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let arguments = format!("completions {shell}");
        let mut outcome = it.folder.run(&arguments).says("fail-fast");
        outcome.stdout = format!("{}\n", outcome.stdout.trim().lines().next().unwrap());
        it.record(&format!("{arguments} | head -1"), &outcome);
    }
    it.check("completions");
}

#[test]
fn a_contest() {
    let Some(mut it) = with_failures() else {
        return;
    };
    it.run("practice start sum twice --duration 9h")
        .run("practice start sum")
        .write("practice/2/A.py", WRONG)
        .run("judge practice/2/A.py")
        .run("practice submit A")
        .run("practice submit A broken.toy")
        .run("practice status")
        .run("practice finish")
        .run("practice submit A")
        .run("practice start sum --duration 9h")
        .write("practice/3/A.py", RIGHT)
        .run("practice submit A")
        .mask(r"\d:\d\d:\d\d left", "[clock] left")
        .mask(r"\b0:\d\d:\d\d", "[clock]")
        .mask(r"(1 of 1 solved · penalty) \d+", "$1 [minutes]")
        .check("contest");
}

#[test]
fn past_contests() {
    Transcript::new(workspace())
        .run("practice status")
        .run("practice status 1 --format json")
        .run("practice history")
        .run("practice history --format json")
        .mask(r"(?m)^(    1  )\w[^█]*", "$1[when]  ")
        .check("past_contests");
}

#[test]
fn usage_errors() {
    let mut it = Transcript::new(workspace());
    for arguments in [
        "judge summ",
        "judge sum missing.py",
        "judge sum --case nothing",
        "judge sum --time-limit soon",
        "judge sum --report report.txt",
        "judge sum problems/sum/statement.md",
        "verify --shard 3/2",
        "merge arbiter.toml",
        "run sum main.py --case nothing",
        "add summ",
        "stress twice",
        "bench summ",
        "show summ",
        "new ../a",
        "new a --lang cobol",
        "import nothing",
        "practice status 7",
        "practice finish",
        "-C nowhere list",
    ] {
        it.run(arguments);
    }
    it.write("problems/sum/problem.toml", "time_limit = 'soon'\n")
        .run("judge sum")
        .check("usage_errors");
    Transcript::new(Folder::new())
        .run("judge")
        .run("verify")
        .run("list")
        .run("new a")
        .run("practice history")
        .check("no_workspace");
}

const LIMIT_FLAGS: &str = "--time-limit --memory-limit --output-limit";
const CHECKING_FLAGS: &str = "--mode=tokens,lines,exact,json,testlib,kattis --tolerance \
                              --ignore-case --any-order --checker --interactor";
const COMMON_FLAGS: &str = "-C -j --jobs --color=auto,always,never";

/// Every released command, with its flags and their values. Later ones may be added.
const RELEASED: &[(&str, &str)] = &[
    (
        "judge",
        "--watch --case --fail-fast --sanitize --format=human,json,junit,markdown,html \
         --report --tests LIMITS CHECKING",
    ),
    (
        "verify",
        "--skip-missing --changed --shard --case --fail-fast --sanitize \
         --format=human,json,junit,markdown,html --report LIMITS",
    ),
    ("merge", "--format=human,json,junit,markdown,html --report"),
    ("list", "--format=human,json"),
    ("show", "--format=human,json"),
    ("run", "--case --debug --tests LIMITS CHECKING"),
    ("add", "--input --answer --fill --generate --force"),
    (
        "stress",
        "--against --generator --seed --budget --runs --no-save --format=human,json \
         --tests LIMITS CHECKING",
    ),
    ("bench", "--case --runs --format=human,json,markdown LIMITS"),
    ("practice", ""),
    ("practice start", "--count --duration --lang"),
    ("practice submit", ""),
    ("practice status", "--format=human,json"),
    ("practice finish", ""),
    ("practice history", "--format=human,json"),
    ("init", "--github"),
    ("new", "--lang --signature --time-limit --memory-limit"),
    ("import", "--id --lang --force"),
    ("listen", "--port --lang --force"),
    ("doctor", "--format=human,json"),
    ("clean", ""),
    ("completions", ""),
];

#[test]
fn the_help_has_every_released_command_and_flag() {
    let folder = Folder::new();
    let help_of = |command: &str| folder.run(&format!("{command} -h")).exits(0).stdout;
    for (command, flags) in RELEASED {
        let (parent, name) = command.rsplit_once(' ').unwrap_or(("", command));
        assert!(
            help_of(parent).contains(&format!("\n  {name} ")),
            "{command}"
        );
        let help = help_of(command);
        let flags = format!("{flags} {COMMON_FLAGS}")
            .replace("LIMITS", LIMIT_FLAGS)
            .replace("CHECKING", CHECKING_FLAGS);
        for flag in flags.split_whitespace() {
            let (flag, values) = flag.split_once('=').unwrap_or((flag, ""));
            let entry = Regex::new(&format!(r"(?m)^ +(-\w, )?{flag}[ ,].*")).unwrap();
            let entry = (entry.find(&help)).unwrap_or_else(|| panic!("{command} has no {flag}"));
            let listed = entry.as_str().rsplit("possible values:").next().unwrap();
            for value in values.split_terminator(',') {
                let is_listed = listed.split([' ', ',', ']']).any(|word| word == value);
                assert!(is_listed, "{command} has no {flag} {value}");
            }
        }
    }
}
