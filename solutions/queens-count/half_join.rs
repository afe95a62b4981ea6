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
//! the diagonals six at a time, and tabulate which keys avoid each subset of the six. A key of the
//! other half is then tested against the whole batch by ANDing five to seven table entries. This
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
/// A batch is this many words of 64 keys: one AVX2 vector.
const WORDS: usize = 4;
/// One table lookup settles a chunk of this many diagonals.
const CHUNK_BITS: usize = 6;
const MAX_CHUNKS: usize = crossing_diagonals(MAX_N).div_ceil(CHUNK_BITS);

/// A set of diagonals of the top half. A bottom half is made upside down, as if it were a top.
type Key = u64;
/// A set of the rows, or of the columns, of a quadrant. Bit 0 is the line nearest the centre.
type Lines = usize;

const fn crossing_diagonals(n: usize) -> usize {
    4 * (n / 2) - 2
}

/// Where a diagonal sits in a key. Each chunk fills the top of a byte, so that the byte is `WORDS`
/// times the subset: the offset of its table entry. The rest fill the last byte, and then the gaps.
fn bit_of(diagonal: usize) -> usize {
    match diagonal.checked_sub(MAX_CHUNKS * CHUNK_BITS) {
        None => diagonal / CHUNK_BITS * 8 + 2 + diagonal % CHUNK_BITS,
        Some(rest @ ..8) => 56 + rest,
        Some(rest) => (rest - 6) / 2 * 8 + rest % 2,
    }
}

/// The key of one queen in the top half or on the middle row.
///
/// Falling diagonals get even numbers, from the left, and rising ones odd numbers, from the right.
/// Those that cross into the bottom half thus come first, and their order reverses upside down.
fn queen_at(n: usize, row: usize, column: usize) -> Key {
    let diagonal = |offset: usize, parity: usize| {
        // From either end of the middle row, one diagonal misses the top half.
        let index = (offset + n / 2).checked_sub(row + 1);
        index.map_or(0, |index| 1 << bit_of(2 * index + parity))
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
        &mut self.slots[self.len..]
    }
}

type Join = fn(&[Key], &[Key], Key, &mut KeyList);

/// Appends `a | b | extra` for each `a` in `first` and `b` in `second` where no two clash.
fn join(first: &[Key], second: &[Key], extra: Key, out: &mut KeyList) {
    let slots = out.spare(first.len() * second.len());
    let mut kept = 0;
    for a in first.iter().filter(|&a| a & extra == 0) {
        for b in second {
            slots[kept] = a | b | extra;
            kept += usize::from((a | extra) & b == 0);
        }
    }
    out.len += kept;
}

/// Every placement of queens in one quadrant, grouped by the rows and columns that it fills.
struct Quadrant {
    size: usize,
    keys: Vec<Key>,
    /// Group `columns << size | rows` runs from its entry here to the next.
    starts: Vec<u32>,
}

impl Quadrant {
    /// `squares[column][row]` is the key of a single queen. The diagonals in `taken` stay empty.
    fn new(squares: &[Vec<Key>], taken: Key, join: Join) -> Self {
        let (size, keys, starts) = (squares.len(), vec![0], vec![0, 1]);
        let mut quadrant = Quadrant { size, keys, starts };
        let mut found = KeyList::default();
        for group in 1..1usize << (2 * size) {
            let (columns, rows) = (group >> size, group % (1 << size));
            if columns.count_ones() == rows.count_ones() {
                // Add the first column's queen to the placements of smaller, finished groups.
                let column = columns.trailing_zeros() as usize;
                found.len = 0;
                for (row, &queen) in squares[column].iter().enumerate() {
                    if rows >> row & 1 == 1 && queen & taken == 0 {
                        let others = quadrant.placements(columns ^ 1 << column, rows ^ 1 << row);
                        join(&[queen], others, 0, &mut found);
                    }
                }
                quadrant.keys.extend(found.keys());
            }
            quadrant.starts.push(quadrant.keys.len() as u32);
        }
        quadrant
    }

    /// Brings these columns' placements into the cache in one sweep, rather than miss by miss.
    fn fetch(&self, columns: Lines) {
        let [from, to] = [columns, columns + 1].map(|it| self.starts[it << self.size] as usize);
        black_box(self.keys[from..to].iter().step_by(8).fold(0, |a, b| a ^ b));
    }

    fn placements(&self, columns: Lines, rows: Lines) -> &[Key] {
        let group = columns << self.size | rows;
        &self.keys[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

/// Halves, by whether their own arm ranks below the west arm (0) or ties with it (1).
type Halves = [KeyList; 2];

/// Makes halves for one position of the middle row's queen, if there is a middle row.
struct HalfMaker {
    /// The left and the right.
    sides: [Quadrant; 2],
    /// The arms that deal `[a][b]` rows left and right, by rank, each with its own queen's key.
    arms: Vec<Vec<Vec<(Arm, Key)>>>,
    join: Join,
}

impl HalfMaker {
    fn new(n: usize, west_queen: Option<usize>, join: Join) -> Self {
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
        let sides = [left, right].map(|squares| Quadrant::new(&squares, taken, join));
        let mut arms = vec![vec![Vec::new(); size + 1]; size + 1];
        for arm in all_arms(n) {
            let queen = arm.queen.map_or(0, |line| square(line, size));
            if queen & taken == 0 {
                let [a, b] = arm.sides.map(|rows| rows.count_ones() as usize);
                arms[a][b].push((arm, queen));
            }
        }
        HalfMaker { sides, arms, join }
    }

    /// Lists the halves on these left and right columns whose arm does not outrank the west.
    fn list(&self, columns: [Lines; 2], west_rank: usize, halves: &mut Halves) {
        halves.iter_mut().for_each(|list| list.len = 0);
        self.sides[1].fetch(columns[1]);
        let [a, b] = columns.map(|columns| columns.count_ones() as usize);
        let arms = self.arms[a][b].iter();
        for &(arm, queen) in arms.take_while(|(arm, _)| arm.rank <= west_rank) {
            let side = |s: usize| self.sides[s].placements(columns[s], arm.sides[s]);
            let tied = usize::from(arm.rank == west_rank);
            (self.join)(side(0), side(1), queen, &mut halves[tied]);
        }
    }
}

/// One bit for each key of a batch. The compiler turns loops over the words into vector code, and
/// whatever handles `Bits` is inlined, so as to be compiled afresh for AVX2.
type Bits = [u64; WORDS];

#[inline(always)]
fn wordwise(operation: impl Fn(usize) -> u64) -> Bits {
    array::from_fn(operation)
}

/// A carry-save adder: adds `a` and `b` to `sum` at every bit, and returns the carries.
#[inline(always)]
fn add_bits(sum: &mut Bits, a: Bits, b: Bits) -> Bits {
    let carries = wordwise(|w| a[w] & b[w] | (a[w] ^ b[w]) & sum[w]);
    *sum = wordwise(|w| a[w] ^ b[w] ^ sum[w]);
    carries
}

/// Half of transposing the 64 x 64 bit matrix held in each word, which swaps ever smaller blocks:
/// the three rounds among eight rows that are `STRIDE` apart. Those rows stay in registers.
#[inline(always)]
fn swap_blocks<const STRIDE: usize>(matrix: &mut [Bits; 64], first: usize) {
    for (step, rows) in [(4, [0, 1, 2, 3]), (2, [0, 1, 4, 5]), (1, [0, 2, 4, 6])] {
        let width = step * STRIDE;
        let low_blocks = u64::MAX / ((1 << width) + 1);
        for row in rows.map(|row| first + row * STRIDE) {
            let (upper, lower) = (matrix[row], matrix[row + width]);
            let change = wordwise(|w| (upper[w] >> width ^ lower[w]) & low_blocks);
            matrix[row] = wordwise(|w| upper[w] ^ change[w] << width);
            matrix[row + width] = wordwise(|w| lower[w] ^ change[w]);
        }
    }
}

/// For each chunk and each subset of its diagonals, the `Bits` of the keys that avoid the subset.
/// A spare entry puts every byte offset in range, which lets the compiler drop its bounds checks.
#[repr(align(32))]
struct Table([[u64; (WORDS << CHUNK_BITS) + WORDS]; MAX_CHUNKS]);

impl Table {
    #[inline(always)]
    fn fill<const CHUNKS: usize>(&mut self, crossing: &[usize], batch: [&[Key]; WORDS]) {
        // An empty place holds every diagonal, so it clashes with any half's innermost queen.
        let mut planes = [[!0; WORDS]; 64];
        for (word, keys) in batch.into_iter().enumerate() {
            for (plane, &key) in planes.iter_mut().zip(keys) {
                plane[word] = key;
            }
        }
        (0..8).for_each(|first| swap_blocks::<8>(&mut planes, first));
        (0..CHUNKS).for_each(|chunk| swap_blocks::<1>(&mut planes, 8 * chunk));
        // Taking the diagonals backwards turns these halves upside down, to face the others.
        // Plane 0 stands in for the diagonals that do not cross: no real key has that bit.
        let mut bits = crossing.iter().rev();
        for words in &mut self.0[..CHUNKS] {
            let (entries, _) = words.as_chunks_mut();
            entries[0] = [!0; WORDS];
            for bit in 0..CHUNK_BITS {
                let plane = planes[bits.next().map_or(0, |bit| bit % 64)];
                for subset in 0..1 << bit {
                    let others = entries[subset];
                    entries[1 << bit | subset] = wordwise(|w| others[w] & !plane[w]);
                }
            }
        }
    }

    /// The keys of the batch that share no diagonal with `key`.
    #[inline(always)]
    fn partners<const CHUNKS: usize>(&self, key: Key) -> Bits {
        let mut partners = [!0; WORDS];
        let gaps = if CHUNKS > 5 { 0x03_0303_0300 } else { 0 }; // Small boards leave them empty.
        for (words, offset) in self.0[..CHUNKS].iter().zip((key & !gaps).to_le_bytes()) {
            partners = wordwise(|w| partners[w] & words[usize::from(offset) + w]);
        }
        partners
    }

    /// How many partners the keys have in each word of the batch. Counting bits is dear, so four
    /// results are first added bit by bit, and only the carries out of `twos` are counted.
    #[inline(always)]
    fn count_partners<const CHUNKS: usize>(&self, keys: &[Key]) -> [u64; WORDS] {
        let partners = |key| self.partners::<CHUNKS>(key);
        let count = |bits: u64| u64::from(bits.count_ones());
        let [mut ones, mut twos, mut total] = [[0; WORDS]; 3];
        let (quartets, rest) = keys.as_chunks();
        for &[a, b, c, d] in quartets {
            let first = add_bits(&mut ones, partners(a), partners(b));
            let second = add_bits(&mut ones, partners(c), partners(d));
            let fours = add_bits(&mut twos, first, second);
            total = wordwise(|w| total[w] + 4 * count(fours[w]));
        }
        for bits in rest.iter().map(|&key| partners(key)) {
            total = wordwise(|w| total[w] + count(bits[w]));
        }
        // Without `black_box` the compiler sees the caller take the words apart, and does so early.
        black_box(wordwise(|w| total[w] + 2 * count(twos[w]) + count(ones[w])))
    }

    /// Counts the pairs of halves that fit together, by how many of the two have a tied arm.
    #[inline(always)]
    fn count_pairs<const CHUNKS: usize>(
        &mut self,
        bits: &[usize],
        halves: &[Halves; 2],
    ) -> [u64; 3] {
        // Either side can go in the table. Filling it costs about as much as this many probes.
        const FILL_COST: usize = 100;
        let batches = |[a, b]: &Halves| (a.len.div_ceil(64) + b.len.div_ceil(64)).div_ceil(WORDS);
        let cost = |tabled, [a, b]: &Halves| batches(tabled) * (a.len + b.len + FILL_COST);
        let [mut tabled, mut probing] = halves.each_ref();
        if cost(tabled, probing) > cost(probing, tabled) {
            (tabled, probing) = (probing, tabled);
        }
        // Tied and untied keys never share a word, so a word's count belongs to one kind.
        let words_of = |tied: usize| tabled[tied].keys().chunks(64).map(move |keys| (tied, keys));
        let mut words = words_of(0).chain(words_of(1));
        let mut pairs = [0; 3];
        for _ in 0..batches(tabled) {
            let batch: [_; WORDS] = array::from_fn(|_| words.next().unwrap_or_default());
            self.fill::<CHUNKS>(bits, batch.map(|(_, keys)| keys));
            for (probe_tied, probes) in probing.iter().enumerate() {
                let counts = self.count_partners::<CHUNKS>(probes.keys());
                for ((tied, _), count) in batch.iter().zip(counts) {
                    pairs[tied + probe_tied] += count;
                }
            }
        }
        pairs
    }
}

/// Sums over the west and east arms, which between them deal every column.
#[inline(always)]
fn count_boards(n: usize, join: Join) -> u64 {
    if n == 1 {
        return 1; // The only board without arms.
    }
    let arms = all_arms(n);
    let crossing = Vec::from_iter((0..crossing_diagonals(n)).map(bit_of));
    let (mut table, mut halves) = (Table([[0; _]; _]), <[Halves; 2]>::default());
    let mut boards_by_ties = [0; 4];
    for wests in arms.chunk_by(|a, b| a.queen == b.queen) {
        let maker = HalfMaker::new(n, wests[0].queen, join);
        for west in wests.iter().filter(|arm| arm.sides[0] > arm.sides[1]) {
            // The middle row's one queen is on the west arm or in the centre.
            let easts = arms.iter().take_while(|arm| arm.queen.is_none());
            for east in easts.take_while(|arm| arm.rank <= west.rank) {
                let columns = [0, 1].map(|side| [west.sides[side], east.sides[side]]);
                let queens = columns.map(|[left, right]| left.count_ones() + right.count_ones());
                // The halves are equal, but for a queen in the middle column.
                if queens[0].abs_diff(queens[1]) > 1 {
                    continue;
                }
                maker.list(columns[0], west.rank, &mut halves[0]);
                maker.list(columns[1], west.rank, &mut halves[1]);
                let pairs = match crossing.len().div_ceil(CHUNK_BITS) {
                    ..=5 => table.count_pairs::<5>(&crossing, &halves),
                    6 => table.count_pairs::<6>(&crossing, &halves),
                    _ => table.count_pairs::<MAX_CHUNKS>(&crossing, &halves),
                };
                for (ties, count) in pairs.into_iter().enumerate() {
                    boards_by_ties[ties + usize::from(east.rank == west.rank)] += count;
                }
            }
        }
    }
    // When k arms share the highest rank, k of the eight symmetries lead to a board that we visit.
    (1..=4).map(|k| 8 * boards_by_ties[k - 1] / k as u64).sum()
}

#[cfg(all(target_arch = "x86_64", not(portable)))]
mod avx2 {
    use super::{Key, KeyList};
    use std::arch::x86_64::*;

    const LANES: usize = 4;

    /// For each set of lanes, the 32-bit shuffle that moves those lanes to the front.
    static PACK: [[[u32; 2]; LANES]; 1 << LANES] = {
        let (mut shuffles, mut index) = ([[[0; 2]; LANES]; 1 << LANES], 0);
        while index < LANES << LANES {
            let (lanes, lane) = (index / LANES, (index % LANES) as u32);
            shuffles[lanes][(lanes % (1 << lane)).count_ones() as usize] = [2 * lane, 2 * lane + 1];
            index += 1;
        }
        shuffles
    };

    /// The same as the portable `join`, four keys at a time.
    #[target_feature(enable = "avx2,popcnt")]
    fn join(first: &[Key], second: &[Key], extra: Key, out: &mut KeyList) {
        let splat = |key: Key| _mm256_set1_epi64x(key as i64);
        let disjoint_lanes = |a, b| {
            let disjoint = _mm256_cmpeq_epi64(_mm256_and_si256(a, b), splat(0));
            _mm256_movemask_pd(_mm256_castsi256_pd(disjoint)) as usize
        };
        let slots = out.spare(first.len() * second.len() + LANES).as_mut_ptr();
        let mut kept = 0;
        for keys in second.chunks(LANES) {
            let present = _mm256_cmpgt_epi64(splat(keys.len() as _), _mm256_set_epi64x(3, 2, 1, 0));
            // SAFETY: a masked load reads only the lanes that are present in `keys`.
            let a = unsafe { _mm256_maskload_epi64(keys.as_ptr().cast(), present) };
            let usable = disjoint_lanes(a, splat(extra)) & ((1 << keys.len()) - 1);
            let a = _mm256_or_si256(a, splat(extra));
            for &b in first {
                let fitting = disjoint_lanes(a, splat(b)) & usable;
                // SAFETY: a shuffle is one whole vector. At most one key is kept for each pair,
                // so `kept + LANES` is within the spare slots asked for above.
                unsafe {
                    let shuffle = _mm256_loadu_si256(PACK[fitting].as_ptr().cast());
                    let joined = _mm256_or_si256(_mm256_permutevar8x32_epi32(a, shuffle), splat(b));
                    _mm256_storeu_si256(slots.add(kept).cast(), joined);
                }
                kept += fitting.count_ones() as usize;
            }
        }
        out.len += kept;
    }

    #[target_feature(enable = "avx2,popcnt")]
    pub fn count_boards(n: usize) -> u64 {
        super::count_boards(n, join)
    }
}

fn solve(n: usize) -> u64 {
    #[cfg(all(target_arch = "x86_64", not(portable)))]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the processor has both of the features that the function is compiled for.
        return unsafe { avx2::count_boards(n) };
    }
    count_boards(n, join)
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
