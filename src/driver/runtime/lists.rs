//! Lists, as the judge's rows: `[[root],[id,val,next],…]`.

use super::{Input, Json};
use crate::ListNode;

impl Json for Option<Box<ListNode>> {
    fn read(input: &mut Input) -> Self {
        let rows: Vec<Vec<i32>> = input.read();
        let values = rows[1..].iter().map(|row| row[1]);
        values.rfold(None, |next, val| Some(Box::new(ListNode { val, next })))
    }

    fn write(&self, out: &mut String) {
        let nodes = std::iter::successors(self.as_deref(), |node| node.next.as_deref());
        let link = |to: &Self, id: i32| if to.is_some() { id } else { 0 };
        let rows = nodes
            .zip(1..)
            .map(|(node, n)| vec![-n, node.val, link(&node.next, -n - 1)]);
        let root = vec![link(self, -1)];
        std::iter::once(root)
            .chain(rows)
            .collect::<Vec<_>>()
            .write(out);
    }
}
