//! The largest inputs are valid, as large as they can be, and of the shape that they are named for.

use std::collections::HashSet;

use super::{GALLERY, numbers, parse};
use crate::Shape;

fn largest(text: &str, shape: Shape, fraction: f64) -> (Vec<i64>, String) {
    let large = parse(text).largest(&shape.into(), fraction, 1).unwrap();
    (numbers(&large.text), large.size.unwrap().to_string())
}

#[test]
fn every_shape_that_applies_is_valid_at_any_fraction() {
    for text in GALLERY {
        let description = parse(text);
        for shape in description.shapes() {
            for fraction in [0.0, 0.3, 1.0] {
                let large = description
                    .largest(&shape.into(), fraction, 7)
                    .unwrap_or_else(|error| panic!("{text}\n{shape:?}: {error}"));
                description.validate(large.text.as_bytes()).unwrap();
            }
        }
    }
}

#[test]
fn only_shapes_that_change_something_apply() {
    use Shape::*;
    for (text, shapes) in [
        ("n in 1..17", &[Random][..]),
        ("p[99] permutation", &[Random, Sorted, Reversed, Extremes]),
        ("n in 1..99\np[n-1] in 1..i", &[Random, Path, Star]),
        (
            "t in 1..9\nt times: s[n in 1..99] in 'ab' sorted\nsum n <= 99",
            &[OneHugeTest, MostTests, OneLetter, Extremes],
        ),
    ] {
        assert_eq!(parse(text).shapes(), shapes, "{text}");
    }
}

#[test]
fn sizes_fill_their_limits_and_scale_together() {
    let tests = "t in 1..50\nt times:\n  n q in 1..1e3\n  a[n] in 1..9\n  q times: l in 1..n, r in l..n\nsum n <= 2e3";
    let (values, size) = largest(tests, Shape::Extremes, 1.0);
    assert_eq!((&values[..3], &*size), (&[2, 1000, 1000][..], "n = 1,000"));
    assert!(values.ends_with(&[1, 1000, 1, 1000]));
    assert_eq!(largest(tests, Shape::Sorted, 0.25).0[..3], [2, 250, 250]);
    let (values, size) = largest(tests, Shape::MostTests, 0.5);
    assert_eq!((&values[..2], &*size), (&[25, 40][..], "t = 25"));

    let grid = "n m in 1..900, n*m <= 900\ng[n][m] in '.#'";
    assert_eq!(largest(grid, Shape::Random, 1.0).0, [30, 30]);
    assert_eq!(largest(grid, Shape::LongRows, 1.0).0, [1, 900]);
    let steps = "s in 2..1e6, t in 1..s-1, n in 1..9\na[n] in 1..s";
    assert!(parse(steps).shapes().contains(&Shape::LeastParameters));
    assert_eq!(
        largest(steps, Shape::LeastParameters, 1.0).0[..3],
        [1_000_000, 1, 9]
    );
    assert_eq!(largest(steps, Shape::Random, 1.0).0[1], 500_000);
    let below = "s in 2..1e6, t in 1..s-1";
    assert!(parse(below).shapes().contains(&Shape::Extremes));
    assert_eq!(largest(below, Shape::Extremes, 1.0).0[1], 999_999);
    assert_eq!(largest("n in 1..1e6", Shape::Random, 0.5).1, "n = 500,000");
    assert_eq!(
        largest("s[1..99] in 'ab'", Shape::Random, 1.0).1,
        "|s| = 99"
    );
    let measured = parse(tests).measure(b"2\n1 1\n5\n1 1\n2 1\n5 5\n1 2\n");
    assert_eq!(measured.unwrap().to_string(), "n = 2");
}

#[test]
fn bounds_that_allow_too_much_limit_only_what_is_generated() {
    let tests = "t in 1..1e4\nt times:\n  n in 1..2e5\n  a[n] in 0..1";
    assert_eq!(largest(tests, Shape::OneHugeTest, 0.01).0[..2], [1, 2000]);
    assert_eq!(largest(tests, Shape::MostTests, 1.0).0[..2], [10_000, 20]);
    let test = format!("150000\n{}\n", "0 ".repeat(150_000));
    let description = parse(tests);
    assert!(
        description
            .validate(format!("2\n{test}{test}").as_bytes())
            .is_ok()
    );
    assert!(!description.has_guesses());
    let grid = "n m in 1..5000\ng[n][m] in '.#'";
    assert_eq!(largest(grid, Shape::Random, 0.01).0, [32, 32]);
}

#[test]
fn lines_with_a_short_word_are_measured_by_their_number() {
    let names = "n in 1..800\nn times: s[1..2] in 'a-z', x in 1..9, distinct s";
    assert_eq!(largest(names, Shape::Random, 0.25).1, "n = 200");
    assert!(parse(names).largest(&Shape::Random.into(), 1.0, 1).is_ok());
}

#[test]
fn values_that_must_pass_the_previous_leave_room_for_all_the_lines() {
    let spans = "n in 1..3000\nn times: l in 1..1e9, r in l..1e9, l > previous r";
    assert_eq!(largest(spans, Shape::Extremes, 1.0).1, "n = 3,000");
}

#[test]
fn arrays_columns_and_trees_take_their_shape() {
    for text in ["a[1..99] in 1..1e9", "1..99 times: x in 1..1e9"] {
        assert!(largest(text, Shape::Sorted, 1.0).0.is_sorted());
        assert!(
            largest(text, Shape::Reversed, 1.0)
                .0
                .iter()
                .rev()
                .is_sorted()
        );
        assert_eq!(largest(text, Shape::AllEqual, 1.0).0, [1_000_000_000; 99]);
        assert!(
            largest(text, Shape::CountingUp, 1.0)
                .0
                .into_iter()
                .eq(1..100)
        );
        assert_eq!(
            largest(text, Shape::Alternating, 1.0).0[..3],
            [1, 1_000_000_000, 1]
        );
    }
    let pairs = "n in 1..99\nn times: w v in 1..1e9";
    assert!(parse(pairs).shapes().contains(&Shape::Opposed));
    let (pairs, _) = largest(pairs, Shape::Opposed, 1.0);
    let opposed = |it: &[i64]| (it[0] < it[2]) != (it[1] < it[3]);
    assert!(pairs[1..].windows(4).step_by(2).all(opposed));
    let graph = "n in 1..5, m in 1..6\nm edges: u v in 1..n";
    assert!(
        largest(graph, Shape::Path, 1.0)
            .0
            .ends_with(&[4, 5, 1, 3, 2, 4])
    );
    let tree = "n in 1..4\ntree: u v in 1..n";
    assert_eq!(largest(tree, Shape::Path, 1.0).0, [4, 1, 2, 2, 3, 3, 4]);
    assert_eq!(largest(tree, Shape::Star, 1.0).0, [4, 1, 2, 1, 3, 1, 4]);
}

#[test]
fn colliding_keys_share_a_bucket_or_a_probe_sequence() {
    let text = "a[1..5000] in 1..1e9";
    let (keys, _) = largest(text, Shape::UnorderedMapCollisions, 1.0);
    assert_eq!(keys.iter().collect::<HashSet<_>>().len(), 5000);
    assert!(keys.iter().all(|key| key % 5087 == 1));
    let (keys, _) = largest(text, Shape::DictCollisions, 1.0);
    assert_eq!((&keys[..4], keys[4999]), (&[4097, 6, 31, 156][..], 1));
}
