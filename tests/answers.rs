//! Checks the answers under `testdata/` without the judge or any solution: against the published
//! counts, and against a plain enumeration that shares no code with what it checks.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// OEIS A000170, from n = 1.
const PUBLISHED_COUNTS: [usize; 18] = [
    1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624,
];
/// OEIS A002562, from n = 1.
const PUBLISHED_UP_TO_SYMMETRY: [usize; 18] = [
    1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939, 83263591,
];
/// Beyond this size enumerating is too slow for a test, and the published counts stand alone.
const LARGEST_ENUMERATED: usize = 11;

/// A row and a column, from 0.
type Square = (usize, usize);
type Placement = BTreeSet<Square>;

fn attack(a: Square, b: Square) -> bool {
    a.0 == b.0 || a.1 == b.1 || a.0.abs_diff(b.0) == a.1.abs_diff(b.1)
}

/// Every solution of size `n`, grown a column at a time straight from the definition.
fn placements(n: usize) -> Vec<Placement> {
    let mut partial: Vec<Vec<Square>> = vec![Vec::new()];
    for column in 0..n {
        let mut wider = Vec::new();
        for queens in &partial {
            for square in (0..n).map(|row| (row, column)) {
                if !queens.iter().any(|&queen| attack(queen, square)) {
                    wider.push([queens, &[square][..]].concat());
                }
            }
        }
        partial = wider;
    }
    partial.into_iter().map(Placement::from_iter).collect()
}

/// Burnside's lemma: the number of classes is the mean number of solutions that a symmetry fixes.
fn count_classes(n: usize, solutions: &[Placement]) -> usize {
    let image = |(row, column): Square, turns: usize, mirrored: bool| {
        let start = (row, if mirrored { n - 1 - column } else { column });
        (0..turns).fold(start, |(row, column), _| (column, n - 1 - row))
    };
    let symmetries = (0..4).flat_map(|turns| [(turns, false), (turns, true)]);
    let fixed = symmetries.map(|(turns, mirrored)| {
        let is_fixed = |queens: &&Placement| {
            queens
                .iter()
                .all(|&queen| queens.contains(&image(queen, turns, mirrored)))
        };
        solutions.iter().filter(is_fixed).count()
    });
    fixed.sum::<usize>() / 8
}

/// Whether `columns` gives the 1-based columns of a solution of size `n`, row by row.
fn is_solution(n: usize, columns: &[usize]) -> bool {
    let distinct = |line: &dyn Fn(usize) -> usize| (0..n).map(line).collect::<BTreeSet<_>>().len();
    columns.len() == n
        && columns.iter().all(|column| (1..=n).contains(column))
        && distinct(&|row| columns[row]) == n
        && distinct(&|row| columns[row] + row) == n
        && distinct(&|row| columns[row] + n - row) == n
}

struct Case {
    name: String,
    input: String,
    answer: String,
}

impl Case {
    /// Tolerates `.ans`, a BOM and CRLF, as the judge does, for the sake of cases added later.
    fn read(input: &Path) -> Self {
        let name = input.display().to_string();
        let answer = ["out", "ans"]
            .map(|extension| input.with_extension(extension))
            .into_iter()
            .find(|path| path.exists())
            .unwrap_or_else(|| panic!("{name} has no answer file"));
        let text = |path: &Path| {
            let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{name}: {error}"));
            text.trim_start_matches('\u{feff}').trim().to_owned()
        };
        Self {
            input: text(input),
            answer: text(&answer),
            name,
        }
    }

    fn numbers(&self, text: &str) -> Vec<usize> {
        let numbers: Result<_, _> = text.split_whitespace().map(str::parse).collect();
        numbers.unwrap_or_else(|error| panic!("{}: {error} in {text:?}", self.name))
    }

    /// The board size of an input such as `4` or `n = 4`.
    fn size(&self, largest: usize) -> usize {
        match self.numbers(self.input.trim_start_matches(['n', ' ', '=']))[..] {
            [n] if (1..=largest).contains(&n) => n,
            _ => panic!("{}: expected one size from 1 to {largest}", self.name),
        }
    }

    fn reserved_squares(&self) -> BTreeSet<Square> {
        let rows: Vec<&str> = self.input.split_whitespace().collect();
        let is_row = |row: &&str| row.len() == 8 && row.chars().all(|square| ".*".contains(square));
        let is_board = rows.len() == 8 && rows.iter().all(is_row);
        assert!(is_board, "{}: expected 8 rows of 8 `.` or `*`", self.name);
        squares()
            .filter(|&(row, column)| rows[row].as_bytes()[column] == b'*')
            .collect()
    }
}

fn inputs_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder:?}: {error}"));
    let mut inputs = Vec::new();
    for path in entries.map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            inputs.extend(inputs_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "in") {
            inputs.push(path);
        }
    }
    inputs
}

fn cases(problem: &str) -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("testdata")
        .join(problem);
    let inputs = inputs_under(&folder);
    assert!(!inputs.is_empty(), "{problem} has no cases");
    inputs.iter().map(|input| Case::read(input)).collect()
}

fn squares() -> impl Iterator<Item = Square> {
    (0..8).flat_map(|row| (0..8).map(move |column| (row, column)))
}

fn count_avoiding(solutions: &[Placement], reserved: &BTreeSet<Square>) -> usize {
    solutions
        .iter()
        .filter(|queens| queens.is_disjoint(reserved))
        .count()
}

fn assert_published(problem: &str, published: &[usize]) {
    for case in cases(problem) {
        let expected = published[case.size(published.len()) - 1];
        assert_eq!(case.answer, expected.to_string(), "{}", case.name);
    }
}

#[test]
fn enumeration_agrees_with_the_published_counts() {
    for n in 1..=LARGEST_ENUMERATED {
        let solutions = placements(n);
        assert_eq!(solutions.len(), PUBLISHED_COUNTS[n - 1], "n = {n}");
        assert_eq!(
            count_classes(n, &solutions),
            PUBLISHED_UP_TO_SYMMETRY[n - 1],
            "n = {n}"
        );
    }
}

#[test]
fn cses_answers_count_the_placements_on_free_squares() {
    let solutions = placements(8);
    for case in cases("cses-queens") {
        let expected = count_avoiding(&solutions, &case.reserved_squares());
        assert_eq!(case.answer, expected.to_string(), "{}", case.name);
    }
}

#[test]
fn cses_cases_catch_overlooking_any_one_square() {
    let solutions = placements(8);
    let cases = cases("cses-queens");
    for square in squares() {
        let is_caught = cases.iter().any(|case| {
            let mut reserved = case.reserved_squares();
            reserved.remove(&square)
                && count_avoiding(&solutions, &reserved).to_string() != case.answer
        });
        assert!(
            is_caught,
            "no answer changes when a `*` at {square:?} is ignored"
        );
    }
}

#[test]
fn leetcode_51_answers_list_every_board_once() {
    for case in cases("leetcode-51") {
        let n = case.size(LARGEST_ENUMERATED);
        let draw = |queens: &Placement| -> Vec<String> {
            let symbol = |square| if queens.contains(&square) { 'Q' } else { '.' };
            (0..n)
                .map(|row| (0..n).map(|column| symbol((row, column))).collect())
                .collect()
        };
        let mut expected: Vec<_> = placements(n).iter().map(draw).collect();
        let mut listed: Vec<Vec<String>> = serde_json::from_str(&case.answer)
            .unwrap_or_else(|error| panic!("{}: {error}", case.name));
        expected.sort();
        listed.sort();
        assert_eq!(listed, expected, "{}", case.name);
    }
}

#[test]
fn leetcode_cases_cover_every_size_that_the_site_allows() {
    for problem in ["leetcode-51", "leetcode-52"] {
        let sizes: Vec<usize> = cases(problem)
            .iter()
            .map(|case| case.size(usize::MAX))
            .collect();
        assert!((1..=9).all(|n| sizes.contains(&n)), "{problem}: {sizes:?}");
    }
}

#[test]
fn counting_answers_are_the_published_counts() {
    assert_published("leetcode-52", &PUBLISHED_COUNTS);
    assert_published("queens-count", &PUBLISHED_COUNTS);
    assert_published("queens-ladder", &PUBLISHED_COUNTS);
    assert_published("queens-unique", &PUBLISHED_UP_TO_SYMMETRY);
}

#[test]
fn queens_place_answers_are_valid() {
    for case in cases("queens-place") {
        let n = case.size(1_000_000);
        // Past the table, every size is known to have a solution.
        let is_solvable = PUBLISHED_COUNTS.get(n - 1) != Some(&0);
        let is_right = match case.answer.as_str() {
            "No solution exists" => !is_solvable,
            "possible" => is_solvable,
            columns => is_solution(n, &case.numbers(columns)),
        };
        assert!(is_right, "{}", case.name);
    }
}

#[test]
fn queens_hidden_cases_hide_a_solution() {
    for case in cases("queens-hidden") {
        let numbers = case.numbers(&case.input);
        let (&n, hidden) = numbers.split_first().expect("the input starts with n");
        assert!(
            (1..=200).contains(&n) && is_solution(n, hidden),
            "{}",
            case.name
        );
        assert_eq!(
            case.numbers(case.answer.trim_start_matches('!')),
            hidden,
            "{}",
            case.name
        );
    }
}
