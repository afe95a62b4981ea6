//! A genetic algorithm.
//!
//! expect: TLE in large
//!
//! Keep a population of permutations, the fitter for having fewer queens that share a diagonal.
//! Choose two parents by tournament, splice them into a child that is again a permutation, mutate
//! it by a swap, and let it replace the least fit. Two good halves need not fit together, and a
//! whole board is scored for each step, which makes this the slowest local search here.
//!
//! Time: O(n) a child; there is no worst-case bound. Memory: O(n) for each individual.

use std::io::{self, BufWriter, Write};

const POPULATION: usize = 20;
/// A population that is still inbred after this many children for each queen is replaced.
const CHILDREN_PER_QUEEN: usize = 500;

/// Xorshift64. The seed is fixed, so every run makes the same choices.
struct Random(u64);

impl Random {
    const SEED: u64 = 0x9e37_79b9_7f4a_7c15;

    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        ((u128::from(self.0) * bound as u128) >> 64) as usize
    }
}

struct Individual {
    /// The column of each row's queen.
    queens: Vec<u32>,
    /// How often a queen stands on a diagonal that an earlier one has taken.
    clashes: usize,
}

impl Individual {
    fn new(queens: Vec<u32>) -> Self {
        let n = queens.len();
        let (mut falling, mut rising) = (vec![false; 2 * n], vec![false; 2 * n]);
        let mut clashes = 0;
        for (row, &column) in queens.iter().enumerate() {
            let column = column as usize;
            for taken in [&mut falling[n + row - column], &mut rising[row + column]] {
                clashes += usize::from(*taken);
                *taken = true;
            }
        }
        Self { queens, clashes }
    }

    fn shuffled(n: usize, random: &mut Random) -> Self {
        let mut queens: Vec<u32> = (0..n as u32).collect();
        for row in 1..n {
            queens.swap(row, random.below(row + 1));
        }
        Self::new(queens)
    }
}

/// The fitter of two individuals drawn at random.
fn tournament<'a>(population: &'a [Individual], random: &mut Random) -> &'a Individual {
    let [a, b] = [(); 2].map(|()| &population[random.below(population.len())]);
    std::cmp::min_by_key(a, b, |individual| individual.clashes)
}

/// Partially mapped crossover: the mother, with a run of rows swapped into the father's columns.
fn crossover(mother: &[u32], father: &[u32], random: &mut Random) -> Vec<u32> {
    let n = mother.len();
    let mut child = mother.to_vec();
    let mut row_of = vec![0; n];
    for (row, &column) in child.iter().enumerate() {
        row_of[column as usize] = row;
    }
    let (a, b) = (random.below(n), random.below(n));
    for row in a.min(b)..=a.max(b) {
        let (displaced, wanted) = (child[row] as usize, father[row] as usize);
        child.swap(row, row_of[wanted]);
        row_of.swap(displaced, wanted);
    }
    child
}

fn solve(n: usize, random: &mut Random) -> Vec<u32> {
    loop {
        let mut population: Vec<_> = (0..POPULATION)
            .map(|_| Individual::shuffled(n, random))
            .collect();
        for _ in 0..CHILDREN_PER_QUEEN * n {
            let mother = tournament(&population, random);
            let father = tournament(&population, random);
            let mut queens = crossover(&mother.queens, &father.queens, random);
            queens.swap(random.below(n), random.below(n));
            let child = Individual::new(queens);
            if child.clashes == 0 {
                return child.queens;
            }
            let weakest = population
                .iter_mut()
                .max_by_key(|individual| individual.clashes);
            *weakest.expect("the population is not empty") = child;
        }
    }
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let n: usize = input.trim().parse().expect("the input is a board size");
    let mut output = BufWriter::new(io::stdout().lock());
    if matches!(n, 2 | 3) {
        // A local search cannot prove that there is nothing to find.
        return writeln!(output, "No solution exists");
    }
    for column in solve(n, &mut Random(Random::SEED)) {
        writeln!(output, "{}", column + 1)?;
    }
    output.flush()
}
