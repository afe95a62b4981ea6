//! What is known of the sites: where a problem's submit page is, and what cph-submit can be given.

use regex_lite::Regex;

const CODEFORCES: &str = r"(?:(?:www|m\d|mirror)\.)?codeforces\.com";
const CSES: &str = r"(?:www\.)?cses\.fi";

/// A host, a problem's path there, its submit page's path, and cph-submit's name for the problem.
/// Given any address but these, the extension would submit to Codeforces all the same.
#[rustfmt::skip]
const PAGES: [(&str, &str, &str, Option<&str>); 12] = [
    (CODEFORCES, r"((?:group/\w+/)?contest|gym)/(\d+)/problem/(\w+)", "$1/$2/submit/$3", Some("$2$3")),
    (CODEFORCES, r"problemset/problem/(\d+)/(\w+)", "problemset/submit/$1/$2", Some("$1$2")),
    (CODEFORCES, r"problemset/gymProblem/(\d+)/(\w+)", "gym/$1/submit/$2", Some("$1$2")),
    (CODEFORCES, r"problemsets/acmsguru/problem/(\d+)/(\w+)", "problemsets/acmsguru/submit/$1/$2", Some("$1$2")),
    (CODEFORCES, r"(edu/course/\d+/lesson/\d+/\d+/practice/contest)/(\d+)/problem/(\w+)", "$1/$2/submit/$3", Some("$2$3")),
    (CSES, r"([\w-]+)/task/(\w+)", "$1/submit/$2/", Some("$2")),
    (r"atcoder\.jp", r"contests/([\w-]+)/tasks/([\w-]+)", "contests/$1/submit?taskScreenName=$2", None),
    (r"[\w-]+\.kattis\.com", r"((?:contests/\w+/)?problems/[\w.]+)", "$1/submit", None),
    (r"(?:www\.)?acmicpc\.net", r"problem/(\d+)", "submit/$1", None),
    (r"(?:www\.)?spoj\.com", r"problems/(\w+)", "submit/$1/", None),
    (r"dmoj\.ca", r"problem/(\w+)", "problem/$1/submit", None),
    (r"(?:www\.)?codechef\.com", r"problems/(\w+)", "submit/$1", None),
];

#[derive(Debug, PartialEq)]
pub struct Page {
    /// Where to paste. On most sites that is the problem's own page.
    pub submit: String,
    pub for_extension: Option<Target>,
    /// The site is known to give Rust its standard library alone.
    pub lacks_crates: bool,
}

#[derive(Debug, PartialEq)]
pub struct Target {
    pub url: String,
    pub name: String,
    is_cses: bool,
}

impl Page {
    /// `None` unless `url` is a web page's, since it goes to a program that opens anything.
    pub fn of(url: &str) -> Option<Self> {
        let rest = url
            .strip_prefix("https://")
            .or(url.strip_prefix("http://"))?;
        if url.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return None;
        }
        let rest = rest.split(['?', '#']).next()?.trim_end_matches('/');
        let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
        let host = host.to_ascii_lowercase();
        let whole = |pattern| Regex::new(&format!("^(?:{pattern})$")).expect("it is valid");
        let known = PAGES.iter().find_map(|&(site, problem, submit, name)| {
            whole(site).find(&host)?;
            let found = whole(problem).captures(path)?;
            let fill = |template| {
                let mut text = String::new();
                found.expand(template, &mut text);
                text
            };
            Some(Self {
                submit: format!("https://{host}/{}", fill(submit)),
                for_extension: name.map(|name| Target {
                    url: format!("https://{host}/{path}"),
                    name: fill(name),
                    is_cses: site == CSES,
                }),
                lacks_crates: site == CODEFORCES,
            })
        });
        known.or(Some(Self {
            submit: url.to_owned(),
            for_extension: None,
            lacks_crates: false,
        }))
    }
}

impl Target {
    /// Codeforces' number for a language, which the extension translates for CSES. `standard` is
    /// the C++ standard or Rust edition that the bundle was built in.
    pub fn language_id(&self, language: &str, standard: &str) -> Option<u32> {
        let is_any = |years: &[&str]| years.iter().any(|year| standard.ends_with(year));
        Some(match language {
            "cpp" if is_any(&["11", "14", "17"]) => 54,
            "cpp" if is_any(&["20", "2a"]) => 89,
            "cpp" => 91,
            "c" => 43,
            "rust" if is_any(&["2024"]) => 98,
            "rust" => 75,
            "python" => 31,
            "pypy" => 70,
            "java" => 87,
            "javascript" => 55,
            // On CSES the extension would call it C++.
            "go" if !self.is_cses => 32,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_codeforces_and_cses_problems_are_for_the_extension() {
        #[rustfmt::skip]
        let pages = [
            ("codeforces.com/contest/4/problem/A1?locale=en", "codeforces.com/contest/4/submit/A1", Some("4A1")),
            ("m1.codeforces.com/problemset/problem/4/A/", "m1.codeforces.com/problemset/submit/4/A", Some("4A")),
            ("codeforces.com/group/x9/contest/7/problem/B", "codeforces.com/group/x9/contest/7/submit/B", Some("7B")),
            ("cses.fi/problemset/task/1624", "cses.fi/problemset/submit/1624/", Some("1624")),
            ("atcoder.jp/contests/abc1/tasks/abc1_a", "atcoder.jp/contests/abc1/submit?taskScreenName=abc1_a", None),
            ("codeforces.com/contest/4", "", None),
            ("codeforces.com.example.com/contest/4/problem/A", "", None),
            ("codeforces.com@example.com/contest/4/problem/A", "", None),
            ("example.com/codeforces.com/contest/4/problem/A", "", None),
            ("notcses.fi/problemset/task/1624", "", None),
        ];
        for (url, submit, name) in pages {
            let page = Page::of(&format!("https://{url}")).unwrap();
            let submit = if submit.is_empty() { url } else { submit };
            assert_eq!(page.submit, format!("https://{submit}"));
            assert_eq!(page.for_extension.map(|it| it.name).as_deref(), name);
        }
        for url in ["file:///a", "--help", "https://a b", "https://a\x1b"] {
            assert_eq!(Page::of(url), None);
        }
    }
}
