//! A package's constants: `{{name}}` and `{{name.variant}}` in its own programs.

use std::collections::BTreeMap;
use std::path::Path;

use memchr::memmem;

use crate::path::UserPath;

#[derive(Clone, Debug)]
pub struct Constants {
    /// Only files in here are filled in: in anyone else's C++, `{{n}}` is a list in a list.
    pub package: UserPath,
    /// By what stands between the braces.
    pub values: BTreeMap<String, String>,
}

impl Constants {
    pub fn apply_to(&self, file: &Path) -> bool {
        file.starts_with(&self.package)
    }

    /// A name that is no constant's stays as it is.
    pub fn fill(&self, text: &[u8]) -> Vec<u8> {
        let (mut filled, mut rest) = (Vec::with_capacity(text.len()), text);
        while let Some(start) = memmem::find(rest, b"{{") {
            let inside = &rest[start + 2..];
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
            let (name, after) = inside.split_at(inside.iter().take_while(is_name).count());
            let value = str::from_utf8(name).ok().and_then(|it| self.values.get(it));
            if let (Some(value), Some(after)) = (value, after.strip_prefix(b"}}")) {
                filled.extend(&rest[..start]);
                filled.extend(value.bytes());
                rest = after;
            } else {
                filled.extend(&rest[..=start]);
                rest = &rest[start + 1..];
            }
        }
        filled.extend(rest);
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_known_names_are_filled_in() {
        let constants = Constants {
            package: UserPath::of_base(Path::new("/p")),
            values: [("n", "{{n.tex}}"), ("n.tex", "5")]
                .map(|(a, b)| (a.into(), b.into()))
                .into(),
        };
        let filled = constants.fill(b"{{{n.tex}}} {{n}} {{m}} {{ n }} {{n} \xff{{");
        assert_eq!(filled, b"{5} {{n.tex}} {{m}} {{ n }} {{n} \xff{{");
    }
}
