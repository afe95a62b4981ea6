//! Files that are in none of the known languages.

use std::io::Read;
use std::path::Path;

use crate::path::UserPath;

/// Whether a file in none of our languages is a program all the same, and so should be judged.
pub fn looks_like_source(path: &Path) -> bool {
    const EXTENSIONS: &str = "ada adb bas clj cob cr d dart erl ex f90 fs hs jl lisp lua m ml nim \
        odin pas php pl py2 py3 r rb rkt scala scm sml swift ts vb zig";
    let extension = path.extension().unwrap_or_default();
    (EXTENSIONS.split(' ')).any(|known| extension.eq_ignore_ascii_case(known))
}

/// Why it cannot be run, and what to do.
pub fn why_unknown(path: &UserPath) -> String {
    match is_compiled(path) {
        true => format!("{path} is a compiled program: give its source, which arbiter builds"),
        false => {
            format!(
                "{path} is in no known language: add one to arbiter.toml, as [languages.NAME] with `extensions` and `run`"
            )
        }
    }
}

fn is_compiled(path: &UserPath) -> bool {
    /// How programs start on Linux, on a Mac and on Windows. The Mac's second is also Java's.
    const MARKS: [&[u8]; 4] = [
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ\x90",
    ];
    let mut start = [0; 4];
    path.is_file()
        && path
            .open()
            .and_then(|mut it| it.read_exact(&mut start))
            .is_ok()
        && MARKS.iter().any(|mark| start.starts_with(mark))
}
