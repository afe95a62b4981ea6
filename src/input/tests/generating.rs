//! What is generated is valid, reproducible, varied, and of the size asked for.

use std::collections::HashSet;

use super::{GALLERY, numbers, parse};
use crate::Size;

fn samples(text: &str, size: Size) -> Vec<String> {
    let description = parse(text);
    (0..100)
        .map(|seed| description.generate(seed, size).unwrap())
        .collect()
}

#[test]
fn everything_generated_is_valid_and_reproducible() {
    for text in GALLERY {
        let description = parse(text);
        for size in [
            Size::Smallest,
            Size::Largest,
            Size::Edge,
            Size::UpTo(0),
            Size::UpTo(6),
            Size::SmallValues(6),
            Size::UpTo(u64::MAX),
        ] {
            for seed in 0..12 {
                let input = description
                    .generate(seed, size)
                    .unwrap_or_else(|error| panic!("{text}\n{size:?}: {error}"));
                description.validate(input.as_bytes()).unwrap();
                assert_eq!(description.generate(seed, size).unwrap(), input);
            }
        }
    }
}

#[test]
fn values_can_be_kept_small() {
    let text = "n in 1..1e5, x in -1e18..1e18\na[n] in 1..1e9 distinct";
    let greatest = |size| {
        numbers(&samples(text, size).concat())
            .into_iter()
            .map(i64::abs)
            .max()
    };
    assert!(greatest(Size::SmallValues(5)) < Some(40));
    assert!(greatest(Size::UpTo(5)) > Some(1_000_000));
}

#[test]
fn extremes_respect_what_other_rules_imply() {
    let graph = "n in 3..9, m in 0..1e5\nm simple connected edges: u v in 1..n";
    assert!(
        samples(graph, Size::Smallest)
            .iter()
            .all(|input| input.starts_with("3 2\n"))
    );
    assert!(
        samples(graph, Size::Largest)
            .iter()
            .all(|input| input.starts_with("9 36\n"))
    );
    let few_edges = "n in 1..1e5, m in 0..7\nm connected edges: u v in 1..n";
    assert!(
        samples(few_edges, Size::Largest)
            .iter()
            .all(|input| input.starts_with("8 7\n"))
    );
}

#[test]
fn the_largest_inputs_spend_a_sum_on_one_case_or_on_many() {
    let inputs = samples(
        "t in 1..50\nt times: n in 1..1e3, s[n] in 'a'\nsum n <= 1e3",
        Size::Largest,
    );
    assert!(
        inputs
            .iter()
            .all(|input| input.matches('a').count() == 1000)
    );
    assert!(
        ["1\n", "50\n"]
            .iter()
            .all(|cases| inputs.iter().any(|input| input.starts_with(cases)))
    );
}

#[test]
fn small_inputs_have_mostly_small_values_and_sometimes_huge_ones() {
    let inputs = samples("a[1..1e5] in 1..1e9", Size::UpTo(5));
    assert!(inputs.iter().all(|input| numbers(input).len() <= 5));
    let small = inputs
        .iter()
        .filter(|input| numbers(input).iter().all(|&value| value < 10));
    assert!(small.count() > 50);
    assert!(inputs.iter().any(|input| input.contains("1000000000")));
}

#[test]
fn values_often_follow_from_one_another() {
    let description = parse("a b in 1..1e18, s[9] t[9] in 'a-z'");
    let inputs =
        Vec::from_iter((0..1000).flat_map(|seed| description.generate(seed, Size::UpTo(9))));
    let follow = |test: &dyn Fn(&[&str]) -> bool| {
        let lines = inputs
            .iter()
            .map(|it| Vec::from_iter(it.split_whitespace()));
        lines.filter(|it| test(it)).count()
    };
    let is_inner = |it: &str| (5..18).contains(&it.len());
    let is_varied = |it: &str| HashSet::<u8>::from_iter(it.bytes()).len() > 5;
    assert!(
        follow(&|it| is_inner(it[0]) && numbers(it[0])[0].abs_diff(numbers(it[1])[0]) <= 1) >= 5
    );
    assert!(follow(&|it| is_varied(it[2]) && it[2] == it[3]) >= 5);
}

#[test]
fn a_lone_number_goes_through_a_short_range_and_visits_round_values_of_a_long_one() {
    let all: HashSet<_> = samples("a in 0..8, b in 1..10", Size::UpTo(9))
        .into_iter()
        .collect();
    assert_eq!(all.len(), 90);
    let description = parse("n in 1..1e18");
    let inputs = (0..400).map(|seed| description.generate(seed, Size::UpTo(9)).unwrap());
    let large = Vec::from_iter(
        inputs
            .map(|it| numbers(&it)[0] as u64)
            .filter(|it| (1 << 20..999 * 10_u64.pow(15)).contains(it)),
    );
    assert!(large.iter().any(|it| it.is_power_of_two()));
    assert!(
        large
            .iter()
            .any(|&it| it > 1 << 53 && (it + 1).isqrt().pow(2) == it + 1)
    );
}

#[test]
fn real_numbers_are_sometimes_halves() {
    let description = parse("x in 0.00000..999.99999");
    let mut inputs = (0..400).flat_map(|seed| description.generate(seed, Size::UpTo(9)));
    assert!(inputs.any(|it| it.trim_end().trim_end_matches('0').ends_with(".5")));
}

#[test]
fn some_inputs_are_small_changes_to_the_samples() {
    let description = parse("s[1..99] in 'a-z'").with_samples(["myzebraruns\n"]);
    let mut inputs = (0..1000).map(|seed| description.generate(seed, Size::UpTo(9)).unwrap());
    assert!(inputs.any(|it| it.starts_with("zebra")));
    for text in GALLERY {
        let sample = parse(text).generate(1, Size::UpTo(4)).unwrap();
        let description = parse(text).with_samples([&*sample]);
        for seed in 0..20 {
            let input = description.generate(seed, Size::UpTo(6)).unwrap();
            description.validate(input.as_bytes()).unwrap();
        }
    }
}

#[test]
fn boards_range_from_sparse_to_dense() {
    let boards = samples("8 times: row[8] in '.*'", Size::UpTo(3));
    let eighths: HashSet<_> = boards
        .iter()
        .map(|board| board.matches('*').count() / 8)
        .collect();
    assert!(
        [0, 1, 3, 4].iter().all(|eighth| eighths.contains(eighth)),
        "{eighths:?}"
    );
}

#[test]
fn edge_cases_include_paths_and_stars() {
    let greatest_degree = |tree: &String| {
        (1..=9)
            .map(|vertex| numbers(tree).iter().filter(|&&end| end == vertex).count())
            .max()
    };
    let degrees: Vec<_> = samples("tree: u v in 1..9", Size::Edge)
        .iter()
        .filter_map(greatest_degree)
        .collect();
    assert!(degrees.contains(&2) && degrees.contains(&8));
}

#[test]
fn bounds_that_cannot_be_met_are_an_error_naming_the_rule() {
    for rule in [
        "a[5] in 1..3 distinct",
        "4 simple edges: u v in 1..3",
        "3 distinct times: x in 1..2",
    ] {
        let error = parse(rule).generate(1, Size::Largest).unwrap_err();
        assert!(error.to_string().contains(rule), "{error}");
    }
}
