//! Counts the ways to place n queens, for n up to 18, by joining half boards.
//!
//! **Meet in the middle.** Decide which columns have their queen in the top half. The two halves
//! can then clash only on the diagonals that cross the middle, so a half is just a *key*, the set
//! of its diagonals, and a solution is a pair of keys with no common bit. The halves are made in
//! the same way, from a left and a right quadrant, whose placements are listed once.
//!
//! **Symmetry.** Four *arms* separate the quadrants, and each deals the rows or columns that
//! cross it to its two sides. Turning or flipping the board only permutes the arms, so we rank
//! them and count just the boards whose west arm ranks highest: about one in eight.
//!
//! ```text
//!      . Q | . .       The west arm deals its outer column down and its inner column up.
//!      . . | . Q       The north arm deals its outer row left and its inner row right.
//!      ----+----       When n is odd the arms are made of squares: the middle row and
//!      Q . | . .       column. An arm may then keep one line, for a queen of its own.
//!      . . | Q .
//! ```
//!
//! **Counting pairs.** Transpose a batch of keys into bit planes, one for each diagonal, and
//! tabulate for each few diagonals which keys avoid each subset of them. One key of the other half
//! is then tested against the whole batch by ANDing a few table entries. This bit-plane table is
//! Evgeny Kluev's idea.
//!
//! **Complexity.** There are about C(n, n/2) ways to deal the columns, with H <= (n/2)! halves on
//! either side, and each takes O(H^2 / w) steps on w-bit vectors. For n = 16, H is near a thousand.
//! Memory goes to the placements in a quadrant: under a million for n = 18.
//!
//! AVX2 is used where the processor has it; `--cfg portable` builds without it.

// Plain `portable` is this file's own switch, which a Cargo build would not know.
#![allow(unexpected_cfgs)]

use std::array;
use std::io;
use std::process::ExitCode;

const MAX_N: usize = 18;

/// A set of diagonals of the top half: see `diagonals`. The bottom half is handled upside down.
type Key = u64;

/// A set of the rows, or of the columns, of a quadrant. Bit 0 is the line nearest the centre.
type Lines = usize;

/// The two diagonals through a square of the top half or of the middle row.
///
/// Even bits are falling diagonals, counted from the left, and odd bits are rising ones, counted
/// from the right. Those that go on into the bottom half are thus the lowest `crossing_bits(n)`,
/// and turning the board upside down reverses the order of these bits.
fn diagonals(n: usize, row: usize, column: usize) -> Key {
    // From either end of the middle row, one diagonal misses the top half.
    let bit = |offset: usize| {
        let index = (offset + n / 2).checked_sub(row + 1);
        index.map_or(0, |index| 1 << (2 * index))
    };
    bit(column) | bit(n - 1 - column) << 1
}

const fn crossing_bits(n: usize) -> usize {
    4 * (n / 2) - 2
}

/// How an arm deals the lines that cross it.
#[derive(Clone, Copy)]
struct Arm {
    /// The lines whose queen is above and below the arm, or to its left and right.
    sides: [Lines; 2],
    /// The line whose queen stands on the arm itself.
    queen: Option<usize>,
}

impl Arm {
    /// Every way to deal the lines, in rising rank.
    fn all(n: usize) -> Vec<Arm> {
        let queens = (0..n / 2).filter(|_| n % 2 == 1).map(Some);
        let mut arms = Vec::new();
        for queen in queens.chain([None]) {
            let dealt = ((1 << (n / 2)) - 1) ^ queen.map_or(0, |line| 1 << line);
            for first in (0..=dealt).filter(|first| first & !dealt == 0) {
                let sides = [first, dealt ^ first];
                arms.push(Arm { sides, queen });
            }
        }
        arms.sort_by_key(Arm::rank);
        arms
    }

    /// Equal only for an arm and its mirror image. An arm with a queen outranks those without.
    fn rank(&self) -> (Option<usize>, Lines) {
        (self.queen, self.sides[0].max(self.sides[1]))
    }
}

/// A list of keys with spare slots, so that a candidate can be written first and kept or dropped
/// afterwards, without a branch for the processor to mispredict.
#[derive(Default)]
struct KeyList {
    slots: Vec<Key>,
    len: usize,
}

impl KeyList {
    fn keys(&self) -> &[Key] {
        &self.slots[..self.len]
    }

    fn spare(&mut self, count: usize) -> &mut [Key] {
        if self.slots.len() < self.len + count {
            self.slots.resize(self.len + count, 0);
        }
        &mut self.slots[self.len..][..count]
    }
}

/// Every placement of queens in one quadrant, grouped by the rows and columns that it fills.
struct Quadrant {
    size: usize,
    keys: Vec<Key>,
    /// Group `rows << size | columns` runs from its entry here to the next.
    starts: Vec<u32>,
}

impl Quadrant {
    /// `square(row, column)` is the key of a single queen.
    fn new(size: usize, square: impl Fn(usize, usize) -> Key) -> Self {
        let mut keys = vec![0];
        let mut starts = vec![0, 1];
        for group in 1..1usize << (2 * size) {
            let (rows, columns) = (group >> size, group % (1 << size));
            if rows.count_ones() == columns.count_ones() {
                // Add the first row's queen to the placements of a smaller, finished group.
                let row = rows.trailing_zeros() as usize;
                for column in (0..size).filter(|column| columns >> column & 1 == 1) {
                    let queen = square(row, column);
                    let rest = group ^ (1 << row << size) ^ (1 << column);
                    for index in starts[rest]..starts[rest + 1] {
                        let others = keys[index as usize];
                        if others & queen == 0 {
                            keys.push(others | queen);
                        }
                    }
                }
            }
            starts.push(keys.len() as u32);
        }
        Quadrant { size, keys, starts }
    }

    fn placements(&self, rows: Lines, columns: Lines) -> &[Key] {
        let group = rows << self.size | columns;
        &self.keys[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

/// Appends `a | b | own` for each `a` and `b` that clash neither with each other nor with `taken`.
fn join(first: &[Key], second: &[Key], taken: Key, own: Key, out: &mut KeyList) {
    let slots = out.spare(first.len() * second.len());
    let mut kept = 0;
    for &a in first.iter().filter(|&a| a & taken == 0) {
        for &b in second {
            slots[kept] = a | b | own;
            kept += usize::from(b & (a | taken) == 0);
        }
    }
    out.len += kept;
}

const WORDS: usize = 4;
const CHUNK_BITS: usize = 5;

/// One bit for each key of a batch. The compiler turns loops over the words into vector code.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Bits([u64; WORDS]);

impl Bits {
    const NONE: Bits = Bits([0; WORDS]);
    const ALL: Bits = Bits([!0; WORDS]);

    #[inline(always)]
    fn zip(self, other: Bits, operation: impl Fn(u64, u64) -> u64) -> Bits {
        Bits(array::from_fn(|word| {
            operation(self.0[word], other.0[word])
        }))
    }

    /// A carry-save adder: adds `a` and `b` to `self` at every bit, and returns the carries.
    #[inline(always)]
    fn add(&mut self, a: Bits, b: Bits) -> Bits {
        let odd = a.zip(b, |a, b| a ^ b);
        let both = a.zip(b, |a, b| a & b);
        let carries = self.zip(odd, |a, b| a & b).zip(both, |a, b| a | b);
        *self = self.zip(odd, |a, b| a ^ b);
        carries
    }

    #[inline(always)]
    fn tally(self, bits: Bits, weight: u64) -> Bits {
        self.zip(bits, |sum, bits| {
            sum + weight * u64::from(bits.count_ones())
        })
    }
}

/// Transposes the 64 x 64 bit matrix held in each word, by swapping ever smaller blocks.
#[inline(always)]
fn transpose(matrix: &mut [Bits; 64]) {
    for width in [32, 16, 8, 4, 2, 1] {
        let low_blocks = u64::MAX / ((1 << width) + 1);
        for band in matrix.chunks_exact_mut(2 * width) {
            let (upper, lower) = band.split_at_mut(width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let change = upper.zip(*lower, |a, b| (a >> width ^ b) & low_blocks);
                *upper = upper.zip(change, |a, change| a ^ change << width);
                *lower = lower.zip(change, |b, change| b ^ change);
            }
        }
    }
}

/// Entry `[chunk][subset]` marks the keys of a batch that avoid that subset of a chunk's diagonals.
struct Table<const CHUNKS: usize>([[Bits; 1 << CHUNK_BITS]; CHUNKS]);

impl<const CHUNKS: usize> Table<CHUNKS> {
    #[inline(always)]
    fn fill(&mut self, n: usize, batch: [&[Key]; WORDS]) {
        let mut planes = [Bits::ALL; 64];
        for (word, keys) in batch.iter().enumerate() {
            for (plane, &key) in planes.iter_mut().zip(*keys) {
                plane.0[word] = key;
            }
        }
        transpose(&mut planes);
        let mut planes = planes[..crossing_bits(n)].iter().rev();
        for entries in &mut self.0 {
            entries[0] = Bits::ALL;
            for bit in 0..CHUNK_BITS {
                let plane = *planes.next().unwrap_or(&Bits::NONE);
                for subset in 0..1 << bit {
                    entries[1 << bit | subset] = entries[subset].zip(plane, |a, b| a & !b);
                }
            }
        }
    }

    #[inline(always)]
    fn partners(&self, key: Key) -> Bits {
        let mut partners = Bits::ALL;
        for (chunk, entries) in self.0.iter().enumerate() {
            let subset = (key >> (chunk * CHUNK_BITS)) as usize % entries.len();
            partners = partners.zip(entries[subset], |a, b| a & b);
        }
        partners
    }

    #[inline(always)]
    fn count(&self, keys: &[Key]) -> [u64; WORDS] {
        let [mut ones, mut twos, mut fours, mut counts] = [Bits::NONE; 4];
        let mut octets = keys.chunks_exact(8);
        for octet in &mut octets {
            let a = ones.add(self.partners(octet[0]), self.partners(octet[1]));
            let b = ones.add(self.partners(octet[2]), self.partners(octet[3]));
            let first = twos.add(a, b);
            let a = ones.add(self.partners(octet[4]), self.partners(octet[5]));
            let b = ones.add(self.partners(octet[6]), self.partners(octet[7]));
            let second = twos.add(a, b);
            counts = counts.tally(fours.add(first, second), 8);
        }
        for &key in octets.remainder() {
            counts = counts.tally(self.partners(key), 1);
        }
        counts.tally(fours, 4).tally(twos, 2).tally(ones, 1).0
    }
}

/// Halves, by whether their arm ranks below the west arm (0) or ties with it (1).
type Halves = [KeyList; 2];

/// Counts the pairs of halves that fit together, by how many of the two have a tied arm.
#[inline(always)]
fn count_pairs<const CHUNKS: usize>(
    n: usize,
    table: &mut Table<CHUNKS>,
    tabled: &Halves,
    probing: &Halves,
) -> [u64; 3] {
    let mut pairs = [0; 3];
    let words_of = |tie: usize| tabled[tie].keys().chunks(64).map(move |keys| (tie, keys));
    let mut words = words_of(0).chain(words_of(1)).peekable();
    while words.peek().is_some() {
        let batch: [_; WORDS] = array::from_fn(|_| words.next().unwrap_or_default());
        table.fill(n, batch.map(|(_, keys)| keys));
        for (probing_tie, list) in probing.iter().enumerate() {
            for ((tie, _), count) in batch.iter().zip(table.count(list.keys())) {
                pairs[tie + probing_tie] += count;
            }
        }
    }
    pairs
}

struct Board {
    n: usize,
    left: Quadrant,
    right: Quadrant,
    /// The arms that deal `[a][b]` lines to their two sides, in rising rank.
    arms_by_shape: Vec<Vec<Vec<Arm>>>,
}

impl Board {
    fn new(n: usize) -> Self {
        let size = n / 2;
        let outward = |line: usize| size - 1 - line;
        let left = Quadrant::new(size, |row, column| {
            diagonals(n, outward(row), outward(column))
        });
        let right = Quadrant::new(size, |row, column| {
            diagonals(n, outward(row), n - size + column)
        });
        let mut arms_by_shape = vec![vec![Vec::new(); size + 1]; size + 1];
        for arm in Arm::all(n) {
            let [a, b] = arm.sides.map(|lines| lines.count_ones() as usize);
            arms_by_shape[a][b].push(arm);
        }
        Board {
            n,
            left,
            right,
            arms_by_shape,
        }
    }

    #[inline(always)]
    fn list_halves(&self, west: Arm, east: Arm, side: usize, join: impl Join, halves: &mut Halves) {
        let (n, size) = (self.n, self.n / 2);
        let middle_row_queen = match west.queen {
            Some(line) => diagonals(n, size, size - 1 - line),
            None if n % 2 == 1 => diagonals(n, size, size),
            None => 0,
        };
        let columns = [west.sides[side], east.sides[side]];
        let [a, b] = columns.map(|lines| lines.count_ones() as usize);
        halves.iter_mut().for_each(|list| list.len = 0);
        for arm in self.arms_by_shape[a][b]
            .iter()
            .take_while(|arm| arm.rank() <= west.rank())
        {
            let own = arm
                .queen
                .map_or(0, |line| diagonals(n, size - 1 - line, size));
            if own & middle_row_queen == 0 {
                let left = self.left.placements(arm.sides[0], columns[0]);
                let right = self.right.placements(arm.sides[1], columns[1]);
                let out = &mut halves[usize::from(arm.rank() == west.rank())];
                join(left, right, own | middle_row_queen, own, out);
            }
        }
    }
}

trait Join: Fn(&[Key], &[Key], Key, Key, &mut KeyList) + Copy {}
impl<F: Fn(&[Key], &[Key], Key, Key, &mut KeyList) + Copy> Join for F {}

#[inline(always)]
fn count_boards<const CHUNKS: usize>(n: usize, join: impl Join) -> u64 {
    let board = Board::new(n);
    let arms = Arm::all(n);
    let mut table = Table([[Bits::NONE; 1 << CHUNK_BITS]; CHUNKS]);
    let (mut tops, mut bottoms) = (Halves::default(), Halves::default());
    let mut by_ties = [0; 4];
    for &west in arms.iter().filter(|arm| arm.sides[0] > arm.sides[1]) {
        for &east in arms
            .iter()
            .take_while(|arm| arm.queen.is_none() && arm.rank() <= west.rank())
        {
            let above = (west.sides[0].count_ones() + east.sides[0].count_ones()) as usize;
            let below = (west.sides[1].count_ones() + east.sides[1].count_ones()) as usize;
            if above.max(below) > n / 2 {
                continue;
            }
            board.list_halves(west, east, 0, join, &mut tops);
            board.list_halves(west, east, 1, join, &mut bottoms);
            if tops[0].len < bottoms[0].len {
                std::mem::swap(&mut tops, &mut bottoms);
            }
            let pairs = count_pairs(n, &mut table, &tops, &bottoms);
            for (ties, count) in pairs.into_iter().enumerate() {
                by_ties[ties + usize::from(east.rank() == west.rank())] += count;
            }
        }
    }
    (1..)
        .zip(by_ties)
        .map(|(highest, count)| 8 * count / highest)
        .sum()
}

#[inline(always)]
fn count_with(n: usize, join: impl Join) -> u64 {
    match n {
        1 => 1,
        2..=17 => count_boards::<{ crossing_bits(17).div_ceil(CHUNK_BITS) }>(n, join),
        _ => count_boards::<{ crossing_bits(MAX_N).div_ceil(CHUNK_BITS) }>(n, join),
    }
}

#[cfg(all(target_arch = "x86_64", not(portable)))]
mod avx2 {
    use super::{Key, KeyList};
    use std::arch::x86_64::*;

    const LANES: usize = 4;

    static PACK: [[u32; 8]; 1 << LANES] = {
        let mut table = [[0; 8]; 1 << LANES];
        let mut mask = 0;
        while mask < table.len() {
            let (mut rest, mut slot) = (mask, 0);
            while rest != 0 {
                table[mask][slot] = 2 * rest.trailing_zeros();
                table[mask][slot + 1] = 2 * rest.trailing_zeros() + 1;
                rest &= rest - 1;
                slot += 2;
            }
            mask += 1;
        }
        table
    };

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn join(first: &[Key], second: &[Key], taken: Key, own: Key, out: &mut KeyList) {
        let (long, short) = if first.len() > second.len() {
            (first, second)
        } else {
            (second, first)
        };
        let slots = out.spare(long.len() * short.len() + LANES).as_mut_ptr();
        let mut kept = 0;
        let splat = |key: Key| _mm256_set1_epi64x(key as i64);
        let disjoint = |a, b| {
            let clear = _mm256_cmpeq_epi64(_mm256_and_si256(a, b), splat(0));
            _mm256_movemask_pd(_mm256_castsi256_pd(clear)) as usize
        };
        for keys in long.chunks(LANES) {
            let present =
                _mm256_cmpgt_epi64(splat(keys.len() as u64), _mm256_setr_epi64x(0, 1, 2, 3));
            let a = unsafe { _mm256_maskload_epi64(keys.as_ptr().cast(), present) };
            let usable = disjoint(a, splat(taken)) & ((1 << keys.len()) - 1);
            let (blocked, placed) = (
                _mm256_or_si256(a, splat(taken)),
                _mm256_or_si256(a, splat(own)),
            );
            for &b in short {
                let fits = disjoint(blocked, splat(b)) & usable;
                unsafe {
                    let order = _mm256_loadu_si256(PACK[fits].as_ptr().cast());
                    let packed =
                        _mm256_permutevar8x32_epi32(_mm256_or_si256(placed, splat(b)), order);
                    _mm256_storeu_si256(slots.add(kept).cast(), packed);
                }
                kept += fits.count_ones() as usize;
            }
        }
        out.len += kept;
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn count(n: usize) -> u64 {
        super::count_with(
            n,
            |first: &[Key], second: &[Key], taken, own, out: &mut KeyList| {
                join(first, second, taken, own, out)
            },
        )
    }
}

fn count(n: usize) -> u64 {
    #[cfg(all(target_arch = "x86_64", not(portable)))]
    if is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        // SAFETY: the processor has just been found to have every feature that the function uses.
        return unsafe { avx2::count(n) };
    }
    count_with(n, join)
}

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).unwrap_or_default();
    match input.trim_start_matches('\u{feff}').trim().parse() {
        Ok(n @ 1..=MAX_N) => {
            println!("{}", count(n));
            ExitCode::SUCCESS
        }
        _ => {
            eprintln!("the input must be one integer from 1 to {MAX_N}");
            ExitCode::FAILURE
        }
    }
}
