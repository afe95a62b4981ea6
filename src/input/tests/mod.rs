//! Tests of the whole module, through `Description`.

mod drafting;
mod generating;
mod largest;
mod mixes;
mod parsing;
mod shrinking;
mod validating;

use proptest::test_runner::{Config, RngSeed};

use super::{Description, Layout, ParseError};

const STACK: &str = "class\nStack(k in 1..9, links = 0..3 times: a b in 0..k)\n1..40 calls:\n  push(at in 1..1e9 sorted distinct, k in 0..push) if push - pop < k\n  pop() if push > pop\n  find(s[0..3] in 'ab')";

/// Between them these use all of the language. A first line `(a, b)` gives JSON parameters,
/// and `class` the methods of `STACK`.
const GALLERY: &[&str] = &[
    "n in 1..17",
    "a b in -10^18..10^18, a != b",
    "n in 1..9, x in 0..2^64-1\na[n] in 2^63..2^64-1 distinct",
    "n in 1..30, k in 1..30\ns[n] in 'a-z' first k\ng[2][n] in 'A-Z' first k+1 chars",
    "8 times: row[8] in \".*\"",
    "n in 1..300, k in 1..min(n, 100)\na[n] in -1e9..1e9 distinct sorted\nb[k] in 0..n descending",
    "n in 1..200\np[n] permutation\nparent[n-1] in 1..i",
    "n in 2..100, n % 2 = 0\ns[n] in \"()\"\na[2*n] in 1..n",
    "n in 1..1e9\nk in 0..50\nholes[k] in 1..n distinct",
    "n m in 1..1e5, n*m <= 900\ngrid[n][m] in \".#\"",
    "n in 1..20\nn times: row[i] in 0.00..9.99",
    "s[0..50] t[1..9] in 'a-z'\nc in 'a-c'\nrest[0..5] in 'xy' chars",
    "n in 1..200\ntree: u v in 1..n, w in 1..1e9\nq in 1..50\nq times: l in 1..n, r in l+1..n",
    "n in 1..30, m in 0..500\nm simple connected edges: u v in 1..n",
    "n in 1..30, m in 0..500\nm simple directed edges: u v in 0..n-1, u < v",
    "n in 1..99, m in 1..200\nm directed acyclic edges: u v in 1..n, w in -5..5",
    "n in 1..99, m in 0..200\nm acyclic edges: u v in 1..n",
    "n in 2..1e9, m in 0..200\nm edges: u v in 1..n, u != v",
    "t in 1..1e4\nt times:\n  n in 1..2e5\n  a[n] in 1..n\nsum n <= 500",
    "t in 1..9\nt times:\n  n in 1..9\n  n times: s[k in 1..40] in 'ab'\n  sum k <= 40",
    "n q in 1..50\nq times: 1, k in 1..n, x in 0..9 | 2, l in 1..n, r in l..n | \"pop\"",
    "n in 1..40\nn distinct times: x y in 1..9\n1..20 times: a b in 0..9",
    "(nums, k)\nnums[n in 1..200] in 1..n\nk in 0..n",
    "(board, words)\nboard[m in 1..6][n in 1..6] in 'a-z' chars\nwords[0..20][0..5] in ' -~' distinct",
    "(n, edges, spans)\nn in 1..50\nedges = tree: u v in 0..n-1\nspans = 0..20 times: l in 0..99, r in l..99",
    "(root, x)\nroot[0..100] in -1000..1000 distinct sorted tree\nx in -1.00000..1",
    "n in 2..50\np[n] permutation, p[i] != i\na[n] in 0..i sorted\nb[n] in a[i]..99, b[i] != p[i]\nn times: x in 0..b[i]",
    "n in 1..1e3, k in 1..500\na[n] in 1..1e9, sum a = k\nb[n] in -9..99 distinct, sum b <= 9*k\nx in 0..sum a",
    "t in 1..9\nt times:\n  blank\n  n in 1..20\n  a[n] in 1..99\n  sum a % 2 = 0\nsum a <= 200",
    "n in 1..30, k in {2, 3, 10}, op in {'add', 'pop'}\na[n] in {-1, 1}, sum a >= 0\nb[k] boolean",
    "n m in 1..20\ngrid[n][m] in '.#AB'\ncount 'A' in grid = 1\ncount 'B' in grid = 1",
    "n in 1..60\ns[n] in '()[]' balanced",
    "n in 1..12\nd[n][n] in 1..99 symmetric diagonal 0\ng[n][n] in '01' symmetric",
    "n in 1..99\nn times: l in 0..50 sorted distinct, r in l..99, w in 1..9 descending",
    "n in 2?..40?\na[n] in 1?..n? sorted?\ns[1?..9?] in 'ab'?\ntree?: u v in 1?..n?, x in {1, 5}?",
    "(on, flags, mode)\non boolean\nflags[0..9][2] boolean\nmode in {'a b', ''}",
    "p in 1..1e12 prime, n in 1..40\na[n] in 2..200 prime distinct\nb[n] in 0..99*i prime",
    "n in 1..99\nn times: x y in 1..9, w in 1..5 sorted, distinct x y\nn times: s[1..9] in 'a-z', distinct s",
    "n q in 1..30\nq times: 1, x in 1..n, distinct x | 2, y in 1..n",
    "n in 1..9, m in 0..99\nm connected edges: u v in 1..n, w in 1..99, distinct u v, distinct w",
    "x y in -1e9..1e9, x = 0 or y = 0\nz in -1e9..1e9, abs(z-x) <= 5\nw in -9..9, abs(w) >= 7, w != x or w != y",
    "n in 1..99\na[n] in 1..3, a[i] != previous a\nb[n] in 1..1e9, b[i] >= previous b + 2\nn times: l in 1..500, r in l..500, l > previous r",
    "n in 1..9, s[n][1..5] in 'a-z' words distinct\nn times: k in 0..9, w[1..20][1..9] in 'ab' words",
    "n in 1..50, k in 1..200\nn times: t in 1..3, x in 1..99, c in 'LR'\ncount 3 in t >= 1\nsum x = k\ncount 'R' in c = 1",
    "n q in 1..50\nqueries = q times: 1, x in 1..n | 2 | 'pop'\ncount 2 in queries >= 1",
    "x y in 1..10^100, z in -2^70..1e40-1\na[3] in 10^19..2*10^30 distinct",
    "n in 1..9\nn times: k in 1..9, s[1..30] in ' a-z'",
    "1..30 times until '0 0':\n  n k in 0..9\n  a[n] in 1..9\nx in 1..9",
    "h in 00..23 ':' m in 00..59, c in 'a-h' '' r in 1..8, a in -9..9 '-' s[1..3] in 'ab'",
    "n in 2..30, m in 0..60, s in 1..n\nm directed edges: u v in 1..n, path from s to n\nm simple directed edges: u v in 1..n, u < v, path from 1 to all",
    "n in 2..99, m in 1..n\na[m] in 1..n distinct sorted, a[m] = n\np[n] permutation, p[1] = 1\nb[n] in 0..9, b[n] > b[n]/2",
    "s[1..50] in '0-9', s[1] != '0', s[i] != previous s\nc in 'a-c', d in 'a-c', c != d",
    "h w in 2..9\ng[h][w] in '.#'\ng[1][1] = '.'\ng[h][w] = '.'\nf[h][w] in 1..99\n3 times: r in 1..h, c in 1..w, g[r][c] != '#', y in 1..f[r][c]",
    "n in 1..9\ng[n][n] in 'NY' symmetric\ng[i][i] = 'N'\na b in 1..1e9, gcd(a, b) = 1",
    "n in 1..99\ns[n] in '01' palindrome\ncount '0' in s >= 1\na[n] in 1..9 palindrome\np[n-1] parents",
    "n m in 1..20, k in 1..99\na[n][m] in -1e9..1e9\ncount distinct in a = n*m\nb[n] in 1..k\ncount distinct in b = k",
    "n in 2..99\na[2*n] in 1..n\ncount each in a <= 2\ns[n] in 'a-z'\ncount distinct in s = 2\nn times: x in {1, 5, 9}\ncount distinct in x >= 2",
    STACK,
];

fn try_parse(text: &str) -> Result<Description, ParseError> {
    if let Some(text) = text.strip_prefix("class\n") {
        let call = |name: &str, parameters: &str| {
            (
                name.to_owned(),
                parameters.split_whitespace().map(str::to_owned).collect(),
            )
        };
        let layout = Layout::Calls {
            constructor: call("Stack", "k links"),
            methods: vec![call("push", "at k"), call("pop", ""), call("find", "s")],
        };
        return Description::parse(text, layout);
    }
    match text
        .strip_prefix('(')
        .and_then(|text| text.split_once(")\n"))
    {
        Some((names, text)) => {
            let parameters = names.split(", ").map(str::to_owned).collect();
            Description::parse(text, Layout::Json { parameters })
        }
        None => Description::parse(text, Layout::Text),
    }
}

fn parse(text: &str) -> Description {
    try_parse(text).unwrap_or_else(|error| panic!("{text}\n{error:?}"))
}

fn numbers(input: &str) -> Vec<i64> {
    let tokens = input.split(|letter: char| !letter.is_ascii_digit() && letter != '-');
    tokens.filter_map(|token| token.parse().ok()).collect()
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    }
}
