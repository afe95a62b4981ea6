//! The traits that tie the items of one array to each other: `balanced`, `palindrome` and `parents`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    /// Its alphabet is pairs of brackets, which must match. An even letter opens a pair.
    Balanced,
    Palindrome,
    /// Its items are the parents of the vertices from 2 on, in a tree whose root is 1.
    Parents,
}

impl Structure {
    /// The first item at fault, and what is wrong with it.
    pub fn fault(self, items: &[i128]) -> Option<(usize, &'static str)> {
        let problem = match self {
            Self::Balanced => return unbalanced(items),
            Self::Palindrome => "differs from the one as far from the other end",
            Self::Parents => "closes a cycle",
        };
        let mut repaired = items.to_vec();
        self.repair(&mut repaired);
        let changed = items
            .iter()
            .zip(repaired)
            .position(|(old, new)| *old != new);
        changed.map(|index| (index, problem))
    }

    /// Items that have the structure already are left as they are.
    pub fn repair(self, items: &mut [i128]) {
        match self {
            Self::Balanced => balance(items),
            Self::Palindrome => {
                for index in 0..items.len() / 2 {
                    items[items.len() - 1 - index] = items[index];
                }
            }
            Self::Parents => break_cycles(items),
        }
    }
}

fn unbalanced(letters: &[i128]) -> Option<(usize, &'static str)> {
    let mut open = Vec::new();
    for (index, &letter) in letters.iter().enumerate() {
        if letter % 2 == 0 {
            open.push(index);
        } else if open
            .pop()
            .is_none_or(|opener| letters[opener] + 1 != letter)
        {
            return Some((index, "closes no bracket of its kind"));
        }
    }
    open.first().map(|&index| (index, "is never closed"))
}

fn balance(letters: &mut [i128]) {
    let (mut open, length) = (Vec::new(), letters.len());
    for (index, letter) in letters.iter_mut().enumerate() {
        let must_close = open.len() >= length - index;
        *letter = match open.pop_if(|_| must_close || *letter % 2 == 1) {
            Some(opener) => opener + 1,
            None => {
                open.push(*letter & !1);
                *letter & !1
            }
        };
    }
}

/// Walks up from each vertex in turn. A walk that meets itself is led to the vertex before its
/// start, which is known to reach the root.
fn break_cycles(parents: &mut [i128]) {
    let mut walks = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut here = start;
        while walks[here].is_none() {
            walks[here] = Some(start);
            let above = usize::try_from(parents[here] - 2).ok();
            match above.filter(|&it| it < parents.len()) {
                Some(above) if walks[above] == Some(start) => parents[here] = start as i128 + 1,
                Some(above) => here = above,
                None => {}
            }
        }
    }
}
