//! Counts the ways to place n queens, for n up to 20, by joining half boards.
//!
//! **Meet in the middle.** Decide which columns have their queen in the top half. The two halves
//! can then clash only on the diagonals that cross the middle, so a half is just a *key*, the set
//! of its diagonals, and a solution is a pair of keys with no common bit. The halves are made in
//! the same way, from a left and a right quadrant, whose placements are listed beforehand.
//!
//! **Symmetry.** Four *arms* separate the quadrants, and each deals the rows or columns that
//! cross it to its two sides. Turning or flipping the board only permutes and mirrors the arms, so
//! we rank them and visit just the boards whose west arm ranks highest and faces a chosen way:
//! about one in eight.
//!
//! ```text
//!      . Q | . .      The west arm deals its inner column up and its outer column down.
//!      . . | . Q      The north arm deals its inner row right and its outer row left.
//!      ----+----
//!      Q . | . .      When n is odd, the arms are made of the middle row and column,
//!      . . | Q .      and an arm may keep one line for a queen of its own.
//! ```
//!
//! **Counting pairs.** Transpose a batch of 256 keys into bit planes, one for each diagonal. Take
//! the diagonals seven at a time, and tabulate which keys avoid each subset of the seven. A key of
//! the other half is then tested against the whole batch by ANDing four to six table entries. This
//! bit-plane table is Evgeny Kluev's idea.
//!
//! **Complexity.** Each of the O(n 2^n) deals of the columns takes O(n H^2 / w) steps, for
//! H <= (n/2)! halves a side and w-bit vectors. At n = 16 there are 3,299 deals and H is near 750.
//! Memory goes to the placements in two quadrants, some eight million each at n = 20.
//!
//! AVX2 is used where the processor has it; `--cfg portable` builds without it. Compile with
//! `-C opt-level=3`: lower levels do not turn the table code into vector instructions.

// `portable` is this file's own switch, which a Cargo build would not know.
#![allow(unexpected_cfgs)]

use std::{array, hint::black_box, io, process::ExitCode};

const MAX_N: usize = 20;
/// A batch is this many words of 32 keys: one AVX2 vector.
const WORDS: usize = 8;
const BATCH: usize = 32 * WORDS;
/// One table lookup settles a chunk of this many diagonals. The last chunk takes the rest.
const CHUNK: usize = 7;

/// A set of diagonals of the top half. A bottom half is made upside down, as if it were a top.
type Diagonals = u64;
/// A set of the rows, or of the columns, of a quadrant. Bit 0 is the line nearest the centre.
type Lines = usize;

/// The first diagonals, among them all that leave their quadrant: a `u32` up to n = 17.
trait Key: Copy + Default + Into<Diagonals> + TryFrom<Diagonals> {
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    fn of(diagonals: Diagonals) -> Self {
        Self::try_from(diagonals & u64::MAX >> (64 - Self::BITS)).unwrap_or_default()
    }
}
impl Key for u32 {}
impl Key for u64 {}

/// The diagonals of one queen in the top half or on the middle row.
///
/// Falling diagonals get even numbers, from the left, and rising ones odd numbers, from the right.
/// Those that cross into the bottom half thus come first, and their order reverses upside down.
/// A small board is numbered as the middle of one of 16, so that one table serves them all.
fn queen_at(n: usize, row: usize, column: usize) -> Diagonals {
    let diagonal = |offset: usize, parity: usize| {
        // From either end of the middle row, one diagonal misses the top half.
        let index = (offset + n.max(16) / 2).checked_sub(row + 1);
        index.map_or(0, |index| 1 << (2 * index + parity))
    };
    diagonal(column, 0) | diagonal(n - 1 - column, 1)
}

/// How an arm deals the lines that cross it.
#[derive(Clone, Copy)]
struct Arm {
    /// The lines whose queens are above and below the arm, or to its left and right.
    sides: [Lines; 2],
    /// The line whose queen stands on the arm itself.
    queen: Option<usize>,
    /// Shared only with the arm's mirror image. An arm with a queen outranks those without.
    rank: usize,
}

/// Every arm, in rising rank.
fn all_arms(n: usize) -> Vec<Arm> {
    let size = n / 2;
    let queens = (0..size).filter(|_| n % 2 == 1).map(Some);
    let weight = |lines: Lines| -> usize { (0..size).map(|i| (lines >> i & 1) * (size - i)).sum() };
    let mut arms = Vec::new();
    for queen in queens.chain([None]) {
        let kept: Lines = queen.map_or(0, |line| 1 << line);
        let dealt = (1 << size) - 1 - kept;
        for first in (0..=dealt).filter(|first| first & kept == 0) {
            let sides = [first, dealt - first];
            // Any ranking is right. With the most even arms highest, there are fewest halves.
            let evenness = 63 - weight(sides[0]).abs_diff(weight(sides[1]));
            let rank = (kept << 6 | evenness) << size | sides[0].min(sides[1]);
            arms.push(Arm { sides, queen, rank });
        }
    }
    arms.sort_by_key(|arm| arm.rank);
    arms
}

/// A list with spare slots, so that a key can be written first and kept or dropped afterwards,
/// without a branch for the processor to mispredict.
#[derive(Default)]
struct KeyList<K> {
    slots: Vec<K>,
    len: usize,
    /// Of halves, so many have an arm that ranks below the west arm. The rest tie with it.
    untied: usize,
}

impl<K: Key> KeyList<K> {
    #[inline(always)]
    fn spare(&mut self, count: usize) -> &mut [K] {
        if self.slots.len() < self.len + count {
            self.slots.resize(self.len + count, K::default());
        }
        &mut self.slots[self.len..][..count]
    }

    /// Appends `a | b | extra` for each `a` in `first` and `b` in `second` where no two clash.
    #[inline(always)]
    fn join(&mut self, first: &[K], second: &[K], extra: Diagonals) {
        let slots = self.spare(first.len() * second.len() + WORDS);
        #[cfg(all(target_arch = "x86_64", not(portable)))]
        if K::BITS == 32 && is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, and there are slots enough.
            return self.len += unsafe { avx2::join(first, second, extra, slots) };
        }
        let mut kept = 0;
        for a in first.iter().map(|&a| a.into()).filter(|a| a & extra == 0) {
            for b in second.iter().map(|&b| b.into()) {
                slots[kept] = K::of(a | b | extra);
                kept += usize::from((a | extra) & b == 0);
            }
        }
        self.len += kept;
    }
}

/// Every placement of queens in one quadrant, grouped by the rows and columns that it fills.
struct Quadrant<K> {
    size: usize,
    keys: Vec<K>,
    /// Group `columns << size | rows` runs from its entry here to the next.
    starts: Vec<u32>,
}

impl<K: Key> Quadrant<K> {
    /// `squares[column][row]` is a single queen. The diagonals in `taken` stay empty.
    #[inline(always)]
    fn new(squares: &[Vec<Diagonals>], taken: Diagonals) -> Self {
        let (size, keys, starts) = (squares.len(), vec![K::default()], vec![0, 1]);
        let (mut quadrant, mut found) = (Quadrant { size, keys, starts }, KeyList::default());
        for group in 1..1usize << (2 * size) {
            let (columns, rows) = (group >> size, group % (1 << size));
            if columns.count_ones() == rows.count_ones() {
                // Add the first column's queen to the placements of smaller, finished groups.
                let column = columns.trailing_zeros() as usize;
                found.len = 0;
                for (row, &queen) in squares[column].iter().enumerate() {
                    if rows >> row & 1 == 1 && queen & taken == 0 {
                        let others = quadrant.placements(columns ^ 1 << column, rows ^ 1 << row);
                        found.join(&[K::of(queen | queen.unbounded_shr(K::BITS))], others, 0);
                    }
                }
                quadrant.keys.extend(&found.slots[..found.len]);
            }
            quadrant.starts.push(quadrant.keys.len() as u32);
        }
        // The diagonals past the end of a key have borrowed bits that this quadrant never reaches.
        let own = squares.iter().flatten().fold(0, |all, queen| all | queen);
        (quadrant.keys.iter_mut()).for_each(|key| *key = K::of((*key).into() & own));
        quadrant
    }

    fn placements(&self, columns: Lines, rows: Lines) -> &[K] {
        let group = columns << self.size | rows;
        &self.keys[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

/// Makes halves for one position of the middle row's queen, if there is a middle row.
struct HalfMaker<K> {
    /// The left and the right.
    sides: [Quadrant<K>; 2],
    /// The arms that deal `[a][b]` rows left and right, by rank, each with its own queen.
    arms: Vec<Vec<Vec<(Arm, Diagonals)>>>,
}

impl<K: Key> HalfMaker<K> {
    #[inline(always)]
    fn new(n: usize, west_queen: Option<usize>) -> Self {
        let size = n / 2;
        let outward = |line: usize| size - 1 - line;
        let taken = match west_queen {
            Some(line) => queen_at(n, size, outward(line)),
            // No arm outranks the west, so none has a queen: it stands in the centre.
            None if n % 2 == 1 => queen_at(n, size, size),
            None => 0,
        };
        let square = |row, column| queen_at(n, outward(row), column);
        let squares_in = |column| (0..size).map(|row| square(row, column)).collect();
        let left: Vec<_> = (0..size).rev().map(squares_in).collect();
        let right: Vec<_> = (n - size..n).map(squares_in).collect();
        let sides = [Quadrant::new(&left, taken), Quadrant::new(&right, taken)];
        let mut arms = vec![vec![Vec::new(); size + 1]; size + 1];
        for arm in all_arms(n) {
            let queen = arm.queen.map_or(0, |line| square(line, size));
            if queen & taken == 0 {
                let [a, b] = arm.sides.map(|rows| rows.count_ones() as usize);
                arms[a][b].push((arm, queen));
            }
        }
        HalfMaker { sides, arms }
    }

    /// Lists the halves on these left and right columns whose arm ranks no higher than `west`.
    #[inline(always)]
    fn list(&self, columns: [Lines; 2], west: usize, halves: &mut KeyList<K>) {
        (halves.len, halves.untied) = (0, 0);
        let [a, b] = columns.map(|columns| columns.count_ones() as usize);
        for &(arm, queen) in self.arms[a][b].iter().take_while(|it| it.0.rank <= west) {
            let side = |s: usize| self.sides[s].placements(columns[s], arm.sides[s]);
            halves.join(side(0), side(1), queen);
            if arm.rank < west {
                halves.untied = halves.len;
            }
        }
        // The padding holds every diagonal, so it clashes with any half's innermost queen.
        halves.spare(BATCH).fill(K::of(!0));
    }
}

/// One bit for each key of a batch: key `WORDS * i + w` has bit `i` of word `w`. The compiler turns
/// loops over the words into vector code, and whatever is inlined is compiled afresh for AVX2.
type Bits = [u32; WORDS];

#[inline(always)]
fn wordwise(operation: impl Fn(usize) -> u32) -> Bits {
    let mut bits = [0; WORDS];
    (0..WORDS).for_each(|w| bits[w] = operation(w));
    bits
}

/// A carry-save adder: adds `a` and `b` to `sum` at every bit, and returns the carries.
#[inline(always)]
fn add_bits(sum: &mut Bits, a: Bits, b: Bits) -> Bits {
    let carries = wordwise(|w| a[w] & b[w] | (a[w] ^ b[w]) & sum[w]);
    *sum = wordwise(|w| a[w] ^ b[w] ^ sum[w]);
    carries
}

#[inline(always)]
fn count_bits(bits: Bits, weight: u32, is_tied: Bits, counts: &mut [u64]) {
    // Without `black_box` the compiler sees the words taken apart, and does so early.
    let bits = black_box(bits);
    for (count, flip) in counts.iter_mut().zip([!0, 0]) {
        let ones = wordwise(|w| (bits[w] & (is_tied[w] ^ flip)).count_ones());
        *count += u64::from(weight * ones.iter().sum::<u32>());
    }
}

/// Gives, for 32 of the diagonals, the keys that have it. It swaps ever smaller blocks of bits.
#[inline(always)]
fn transpose<K: Key>(batch: &[K], first: usize, matrix: &mut [Bits; 32]) {
    for (row, keys) in matrix.iter_mut().zip(batch.as_chunks::<WORDS>().0) {
        *row = wordwise(|w| (keys[w].into() >> first) as u32);
    }
    for width in [16, 8, 4, 2, 1] {
        let low_blocks = u32::MAX / ((1 << width) + 1);
        for row in (0..16).map(|i| i + (i & !(width - 1))) {
            let (upper, lower) = (matrix[row], matrix[row + width]);
            let change = wordwise(|w| (upper[w] >> width ^ lower[w]) & low_blocks);
            matrix[row] = wordwise(|w| upper[w] ^ change[w] << width);
            matrix[row + width] = wordwise(|w| lower[w] ^ change[w]);
        }
    }
}

/// For each chunk and each subset of its diagonals, the `Bits` of the keys that avoid the subset.
/// Any `u16` is in range, which lets the compiler drop its bounds checks.
#[repr(align(32))]
struct Table<const CROSSING: usize, const CHUNKS: usize>([u32; (1 << 16) + WORDS]);

impl<const CROSSING: usize, const CHUNKS: usize> Table<CROSSING, CHUNKS> {
    /// The first column is never the bottom's, so its first diagonal, the top's last, cannot clash.
    const fn size(chunk: usize) -> usize {
        [CHUNK, CROSSING - 1 - chunk * CHUNK][(chunk + 1) / CHUNKS]
    }

    #[inline(always)]
    fn fill<K: Key>(&mut self, batch: &[K], side: usize) {
        let mut planes = [[[0; WORDS]; 32]; 2];
        for (half, matrix) in planes[..K::BITS as usize / 32].iter_mut().enumerate() {
            transpose(&batch[..BATCH], 32 * half, matrix);
        }
        // Taking the diagonals backwards turns these halves upside down, to face the others.
        let mut planes = planes.as_flattened()[..CROSSING - 1 + side].iter().rev();
        for chunk in 0..CHUNKS {
            let entries = &mut self.0.as_chunks_mut().0[chunk << CHUNK..];
            entries[0] = [!0; WORDS];
            for (bit, plane) in (0..Self::size(chunk)).zip(&mut planes) {
                let (without, with) = entries.split_at_mut(1 << bit);
                for (others, entry) in without.iter().zip(with) {
                    *entry = wordwise(|w| others[w] & !plane[w]);
                }
            }
        }
    }

    /// Where a key finds its entry for each chunk.
    #[inline(always)]
    fn probe(key: Diagonals) -> [u16; CHUNKS] {
        let subset = |chunk| (key >> (chunk * CHUNK)) as usize % (1 << Self::size(chunk));
        array::from_fn(|chunk| (((chunk << CHUNK) + subset(chunk)) * WORDS) as u16)
    }

    /// The keys of the batch that share no diagonal with the probe's.
    #[inline(always)]
    fn partners(&self, probe: &[u16; CHUNKS]) -> Bits {
        probe.iter().fold([!0; WORDS], |partners, &offset| {
            wordwise(|w| partners[w] & self.0[usize::from(offset) + w])
        })
    }

    /// Adds the probes' untied and tied partners to `counts`. Counting bits is dear, so the
    /// results are first added bit by bit, and few keys get as far as eight partners.
    #[inline(always)]
    fn count_partners(&self, probes: &[[u16; CHUNKS]], is_tied: Bits, counts: &mut [u64]) {
        let [mut ones, mut twos, mut fours] = [[0; WORDS]; 3];
        for octet in probes.as_chunks::<2>().0.as_chunks::<4>().0 {
            let mut carries = [[0; WORDS]; 4];
            for (carry, [a, b]) in carries.iter_mut().zip(octet) {
                *carry = add_bits(&mut ones, self.partners(a), self.partners(b));
            }
            let first = add_bits(&mut twos, carries[0], carries[1]);
            let second = add_bits(&mut twos, carries[2], carries[3]);
            let eights = add_bits(&mut fours, first, second);
            if eights != [0; WORDS] {
                count_bits(eights, 8, is_tied, counts);
            }
        }
        count_bits(ones, 1, is_tied, counts);
        count_bits(twos, 2, is_tied, counts);
        count_bits(fours, 4, is_tied, counts);
    }

    /// Adds up the pairs of halves that fit together, by how many of the two have a tied arm.
    #[inline(always)]
    fn count_pairs<K: Key>(&mut self, halves: &[KeyList<K>; 2], pairs: &mut [u64]) {
        // Either side can go in the table. Filling it costs about as much as 250 probes.
        let cost = |side: usize| halves[side].len.div_ceil(BATCH) * (halves[1 - side].len + 250);
        let side = usize::from(cost(1) < cost(0));
        let (tabled, probing) = (&halves[side], &halves[1 - side]);
        let mut probes = [0, 1].map(|_| Vec::with_capacity(probing.len + 8));
        let (untied, tied) = probing.slots[..probing.len].split_at(probing.untied);
        for (probes, keys) in probes.iter_mut().zip([untied, tied]) {
            probes.resize(keys.len().next_multiple_of(8), Self::probe(!0));
            for (probe, &key) in probes.iter_mut().zip(keys) {
                *probe = Self::probe(key.into() >> (1 - side));
            }
        }
        for start in (0..tabled.len).step_by(BATCH) {
            self.fill(&tabled.slots[start..], side);
            let untied = |w| tabled.untied.saturating_sub(start + w).div_ceil(WORDS) as u32;
            let is_tied = wordwise(|w| u32::MAX.unbounded_shl(untied(w)));
            for (ties, probes) in probes.iter().enumerate().filter(|it| !it.1.is_empty()) {
                self.count_partners(probes, is_tied, &mut pairs[ties..]);
            }
        }
    }
}

/// Sums over the west and east arms, which between them deal every column.
#[inline(always)]
fn count_boards<K: Key, const CROSSING: usize, const CHUNKS: usize>(n: usize) -> u64 {
    let (arms, mut halves) = (all_arms(n), <[KeyList<K>; 2]>::default());
    let (mut table, mut boards_by_ties) = (Table::<CROSSING, CHUNKS>([0; _]), [0; 4]);
    for wests in arms.chunk_by(|a, b| a.queen == b.queen) {
        let maker = HalfMaker::new(n, wests[0].queen);
        for west in wests.iter().filter(|arm| arm.sides[0] > arm.sides[1]) {
            // The middle row's one queen is on the west arm or in the centre.
            let easts = arms.iter().take_while(|arm| arm.queen.is_none());
            for east in easts.take_while(|arm| arm.rank <= west.rank) {
                let columns = [0, 1].map(|side| [west.sides[side], east.sides[side]]);
                let queens = columns.map(|[left, right]| left.count_ones() + right.count_ones());
                // The halves are equal, but for a queen in the middle column.
                if queens[0].abs_diff(queens[1]) <= 1 {
                    maker.list(columns[0], west.rank, &mut halves[0]);
                    maker.list(columns[1], west.rank, &mut halves[1]);
                    let ties = usize::from(east.rank == west.rank);
                    table.count_pairs(&halves, &mut boards_by_ties[ties..]);
                }
            }
        }
    }
    // When k arms share the highest rank, k of the eight symmetries lead to a board that we visit.
    (1..=4).map(|k| 8 * boards_by_ties[k - 1] / k as u64).sum()
}

#[inline(always)]
fn count(n: usize) -> u64 {
    match n {
        1 => 1, // The only board without arms.
        ..=17 => count_boards::<u32, 30, 4>(n),
        18 | 19 => count_boards::<u64, 34, 5>(n),
        _ => count_boards::<u64, 38, 6>(n),
    }
}

#[cfg(all(target_arch = "x86_64", not(portable)))]
mod avx2 {
    use super::Key;
    use std::arch::x86_64::*;

    /// For each set of the eight 32-bit lanes, the shuffle that moves those lanes to the front.
    static PACK: [[u32; 8]; 256] = {
        let (mut shuffles, mut index) = ([[0; 8]; 256], 0);
        while index < 256 * 8 {
            let (lanes, lane) = (index / 8, index % 8);
            shuffles[lanes][(lanes % (1 << lane)).count_ones() as usize] = lane as u32;
            index += 1;
        }
        shuffles
    };

    /// `join` for 32-bit keys, eight at a time. `out` must have room for every pair, and eight more.
    #[target_feature(enable = "avx2,popcnt")]
    pub unsafe fn join<K: Key>(first: &[K], second: &[K], extra: u64, out: &mut [K]) -> usize {
        let splat = |key: u64| _mm256_set1_epi32(key as i32);
        let disjoint_lanes = |a, b| {
            let disjoint = _mm256_cmpeq_epi32(_mm256_and_si256(a, b), splat(0));
            _mm256_movemask_ps(_mm256_castsi256_ps(disjoint)) as usize
        };
        let (lanes, mut kept) = (_mm256_set_epi32(7, 6, 5, 4, 3, 2, 1, 0), 0);
        for keys in second.chunks(8) {
            let present = _mm256_cmpgt_epi32(splat(keys.len() as u64), lanes);
            // SAFETY: a masked load reads only the lanes that are present in `keys`.
            let a = unsafe { _mm256_maskload_epi32(keys.as_ptr().cast(), present) };
            let usable = disjoint_lanes(a, splat(extra)) & ((1 << keys.len()) - 1);
            let a = _mm256_or_si256(a, splat(extra));
            for b in first.iter().map(|&b| splat(b.into())) {
                let fitting = disjoint_lanes(a, b) & usable;
                // SAFETY: a shuffle is one whole vector, and at most one key is kept for each pair.
                unsafe {
                    let shuffle = _mm256_loadu_si256(PACK[fitting].as_ptr().cast());
                    let joined = _mm256_or_si256(_mm256_permutevar8x32_epi32(a, shuffle), b);
                    _mm256_storeu_si256(out.as_mut_ptr().add(kept).cast(), joined);
                }
                kept += fitting.count_ones() as usize;
            }
        }
        kept
    }

    #[target_feature(enable = "avx2,popcnt")]
    pub fn count(n: usize) -> u64 {
        super::count(n)
    }
}

fn solve(n: usize) -> u64 {
    #[cfg(all(target_arch = "x86_64", not(portable)))]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2, and every one that does has `popcnt`.
        return unsafe { avx2::count(n) };
    }
    count(n)
}

pub fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).unwrap_or_default();
    let Ok(n @ 1..=MAX_N) = input.trim_start_matches('\u{feff}').trim().parse() else {
        eprintln!("the input must be one integer from 1 to {MAX_N}");
        return ExitCode::FAILURE;
    };
    println!("{}", solve(n));
    ExitCode::SUCCESS
}
