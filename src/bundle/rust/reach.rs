//! Which modules a program uses.
//!
//! This goes by names and knows no types, so it errs towards keeping. A library's root is mostly a
//! list of `pub use`, each of which counts only once something wants what it offers.

use std::collections::{HashMap, HashSet};

use super::item::{self, Import, Item};
use super::tokens::{Token, is_macro_call, text_at};
use super::tree::Tree;

const STANDARD: [&str; 3] = ["std", "core", "alloc"];

pub struct Reach<'a> {
    tree: &'a Tree,
    pub kept: Vec<bool>,
    /// Every name in the code that is kept.
    names: HashSet<String>,
    /// Those that are parts of paths.
    segments: HashSet<String>,
    /// Those that are called as macros.
    calls: HashSet<String>,
    /// A `*` may bring in a trait, which is then used with no mention of its name.
    has_glob: bool,
    /// The methods of each trait.
    traits: HashMap<&'a str, Vec<&'a str>>,
    is_whole: bool,
}

impl<'a> Reach<'a> {
    /// With `is_whole`, only a crate that is never named is left out.
    pub fn of(tree: &'a Tree, is_whole: bool) -> Self {
        let mut traits = HashMap::<_, Vec<_>>::new();
        let items = tree.modules.iter().flat_map(|module| &module.items);
        for item in items.filter(|item| item.word(0) == "trait") {
            let methods = traits.entry(item.word(1)).or_default();
            methods.extend(item.methods());
        }
        let mut reach = Self {
            tree,
            kept: vec![false; tree.modules.len()],
            names: HashSet::new(),
            segments: HashSet::new(),
            calls: HashSet::new(),
            has_glob: false,
            traits,
            is_whole,
        };
        loop {
            let before = reach.progress();
            for (id, module) in tree.modules.iter().enumerate() {
                if reach.kept[id] {
                    let offers = module.items.iter().filter(|item| reach.is_offer(id, item));
                    let taken: Vec<_> = offers.flat_map(|item| reach.taken(id, item)).collect();
                    taken.iter().for_each(|import| reach.note_import(import));
                } else if reach.is_used(id) {
                    reach.keep(id);
                }
            }
            if reach.progress() == before {
                return reach;
            }
        }
    }

    fn progress(&self) -> usize {
        self.kept.iter().filter(|&&it| it).count() + self.names.len() + self.segments.len()
    }

    /// A library's `pub use`.
    pub fn is_offer(&self, id: usize, item: &Item) -> bool {
        let is_library = !self.is_whole && !self.tree.modules[id].is_own;
        is_library && item.is_public() && item.word(0) == "use"
    }

    /// What is wanted of an offer.
    pub fn taken(&self, id: usize, offer: &Item) -> Vec<Import> {
        let mut imports = offer.imports();
        imports.retain(|import| {
            let Some((last, module)) = import.path.split_last() else {
                return true;
            };
            let is_ours = self.tree.resolve(id, &import.path[..1]).is_some();
            match self.tree.resolve(id, module) {
                Some(module) if last == "*" => self.offers_wanted(module, &mut HashSet::new()),
                _ => last == "*" || !is_ours || self.is_wanted(import.name()),
            }
        });
        imports
    }

    fn is_wanted(&self, name: &str) -> bool {
        let mut methods = self.traits.get(name).into_iter().flatten();
        self.names.contains(name) || self.has_glob && methods.any(|it| self.names.contains(*it))
    }

    fn offers_wanted(&self, id: usize, seen: &mut HashSet<usize>) -> bool {
        if !seen.insert(id) {
            return false;
        }
        self.tree.modules[id].items.iter().any(|item| {
            let imports = item.imports();
            let mut imports = imports.iter().filter(|_| item.is_public());
            let is_visible = item.is_public() || item.word(1) == "!";
            is_visible && item.names().iter().any(|name| self.is_wanted(name))
                || imports.any(|import| match import.path.split_last() {
                    Some((last, path)) if last == "*" => (self.tree.resolve(id, path))
                        .is_none_or(|module| self.offers_wanted(module, seen)),
                    _ => self.is_wanted(import.name()),
                })
        })
    }

    fn is_used(&self, id: usize) -> bool {
        let module = &self.tree.modules[id];
        let Some(parent) = module.parent else {
            return module.is_own || self.segments.contains(&module.name);
        };
        let is_called = |name: Option<&str>| name.is_some_and(|name| self.calls.contains(name));
        let items = || module.items.iter();
        self.kept[self.tree.crates[module.krate].root]
            && items().any(|item| is_called(item.exported_macro()))
            || self.kept[parent]
                && (self.tree.modules[parent].is_own
                    || self.is_whole
                    || self.segments.contains(&module.name)
                    || items().any(|item| is_called(item.macro_name()))
                    || self.extends_what_is_kept(id))
    }

    /// Nothing names the module that holds `impl Add for ModInt`, but it is needed with `ModInt`.
    fn extends_what_is_kept(&self, id: usize) -> bool {
        let defines = |id: usize, names: &[&str]| {
            let mut own = self.tree.modules[id].items.iter().flat_map(Item::names);
            own.any(|name| names.contains(&name))
        };
        let items = self.tree.modules[id].items.iter();
        let mut foreign = (items.flat_map(Item::implemented)).filter(|names| !defines(id, names));
        foreign.any(|names| (0..self.kept.len()).any(|it| self.kept[it] && defines(it, &names)))
    }

    fn keep(&mut self, id: usize) {
        if std::mem::replace(&mut self.kept[id], true) {
            return;
        }
        let module = &self.tree.modules[id];
        module.parent.inspect(|&parent| self.keep(parent));
        for item in &module.items {
            if item.module.is_none() && !self.is_offer(id, item) && !self.tree.is_off(id, item) {
                self.note_code(&item.tokens);
            }
        }
    }

    fn note_code(&mut self, tokens: &[Token]) {
        let (mut root, mut import_end) = ("", 0);
        for (at, token) in tokens.iter().enumerate().filter(|(_, it)| it.is_name()) {
            let before = text_at(tokens, at.wrapping_sub(1));
            if before != "::" {
                root = &token.text;
            }
            if token.is("use") {
                (item::imports(&tokens[at + 1..]).iter()).for_each(|it| self.note_import(it));
                let length = tokens[at..].iter().position(|it| it.is(";"));
                import_end = at + length.unwrap_or(0);
            } else if at >= import_end
                && !STANDARD.contains(&root)
                && [before, text_at(tokens, at + 1)].contains(&"::")
            {
                self.segments.insert(token.text.clone());
            }
            if is_macro_call(tokens, at) {
                self.calls.insert(token.text.clone());
            }
            self.names.insert(token.text.clone());
        }
    }

    fn note_import(&mut self, import: &Import) {
        if (import.path.first()).is_some_and(|root| !STANDARD.contains(&&**root)) {
            self.has_glob |= import.last() == "*";
            self.segments.extend(import.path.iter().cloned());
            self.names.extend(import.path.iter().cloned());
            // It may be a macro, which has to be there to be imported.
            self.calls.insert(import.last().to_owned());
        }
    }
}
