//! The parts of a largest input can each have a shape of their own.

use super::{GALLERY, numbers, parse};
use crate::{Mix, Shape};

/// The numbers of the mix with that name.
fn mixed(text: &str, name: &str) -> Vec<i64> {
    let description = parse(text);
    let mut mixes = (0..20_000).flat_map(|it| description.varied(&Shape::Random.into(), it));
    let mix = mixes.find(|it| description.name_of(it) == format!("random ({name})"));
    let large = description.largest(&mix.expect(name), 1.0, 1).unwrap();
    numbers(&large.text)
}

#[test]
fn every_mix_is_valid() {
    for text in GALLERY {
        let description = parse(text);
        let mut mix = Mix::from(Shape::Random);
        for seed in 0..12 {
            mix = description.varied(&mix, seed).unwrap_or(mix);
            let large = description.largest(&mix, [0.3, 1.0][seed as usize % 2], seed);
            let large = large.unwrap_or_else(|error| panic!("{text}\n{mix:?}: {error}"));
            description.validate(large.text.as_bytes()).unwrap();
        }
    }
}

#[test]
fn a_part_takes_its_shape_and_leaves_the_others() {
    let list = "n in 1..6, k in 1..1e9\na[n] in 1..9";
    let tree = "n in 1..5\ntree: u v in 1..n";
    let queries = "q in 1..4\nq times: 1, x in 7..7 | 2";
    let ranges = "n in 1..3\nn times: l in 1..n, r in l..n";
    for (text, name, start) in [
        (list, "n: prime", &[5, 1_000_000_000][..]),
        (list, "k: prime", &[6, 999_999_937]),
        (list, "k: many divisors", &[6, 735_134_400]),
        (list, "k: about the square root", &[6, 31_622]),
        ("a[8] in 1..9", "a: counting down", &[9, 8, 7, 6]),
        ("a[8] in 1..9", "a: two long runs", &[1, 1, 1, 1, 9, 9]),
        (
            "p[8] permutation",
            "p: up and then down",
            &[1, 3, 5, 7, 8, 6],
        ),
        (tree, "graph: a binary tree", &[5, 1, 2, 1, 3, 2, 4, 2, 5]),
        (tree, "graph: a star, edges: turned round", &[5, 2, 1, 3, 1]),
        (tree, "graph: a path, edges: reversed", &[5, 4, 5, 3, 4]),
        (queries, "kinds of line: reversed", &[4, 2, 2, 1, 7, 1, 7]),
        (
            ranges,
            "l: counting up, r: the least",
            &[3, 1, 1, 2, 2, 3, 3],
        ),
    ] {
        assert_eq!(mixed(text, name)[..start.len()], *start, "{name}");
    }
}

#[test]
fn a_graph_can_be_dense_though_it_may_have_as_many_vertices_as_edges() {
    let graph = "n m in 1..100\nm simple edges: u v in 1..n";
    assert_eq!(mixed(graph, "n: about the square root")[..2], [10, 45]);
}

#[test]
fn a_single_line_has_no_order_of_kinds() {
    let description = parse("1 times: 1, x in 7..7 | 2");
    assert_eq!(description.varied(&Shape::Random.into(), 1), None);
}
