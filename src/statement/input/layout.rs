//! The order of an input's values, without their bounds, and what the samples show of each.

use super::term::{Name, Term, is_running};

#[derive(Clone, Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// In the order of the input.
    pub fields: Vec<Field>,
    /// It lacks a value that the words seem to have, so only a whole sample can confirm it.
    pub is_shortened: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Field(usize),
    Repeat(Term, Vec<Part>),
    /// Kinds of line, each with its first word.
    Choice(Vec<(String, Vec<Part>)>),
}

/// A value or an array of the input.
#[derive(Clone, Default)]
pub struct Field {
    /// Its base has no letters if the statement gives it none.
    pub name: Name,
    /// That of an array.
    pub length: Option<Term>,
    /// How much more than 1 its first subscript is: 1 for `p_2 … p_n`.
    pub offset: i128,
    /// The statement calls it a string or a character.
    pub is_text: bool,
    /// The sentence that introduces it.
    pub sentence: Option<usize>,
    /// The first field of each repeat or kind of line around it, from the outside in.
    pub scope: Vec<usize>,
    pub seen: Vec<String>,
    /// It is an array whose items have no spaces between them.
    pub is_joined: Option<bool>,
    /// An empty line comes before its line.
    pub follows_blank: Option<bool>,
    /// It starts a block, and an empty line stands between each block and the next.
    pub follows_separator: bool,
    /// The earlier numbers that have always been its number of letters.
    pub lengths: Option<Vec<usize>>,
    /// More follows it on its line.
    pub is_followed: bool,
    /// It is an array that has been seen not to be a permutation.
    pub is_no_permutation: bool,
}

impl Layout {
    pub fn add(&mut self, field: Field) -> Part {
        self.fields.push(field);
        Part::Field(self.fields.len() - 1)
    }

    /// One kind of line, from its first word and then its names.
    pub fn add_kind(
        &mut self,
        word: String,
        names: &[Name],
        sentence: Option<usize>,
    ) -> (String, Vec<Part>) {
        let field = |name: &Name| {
            self.add(Field {
                name: name.clone(),
                sentence,
                ..Field::default()
            })
        };
        (word, Vec::from_iter(names.iter().map(field)))
    }

    /// The fields that a name can mean. `x_i` means `x_1` and `x_2` if there is no array `x`.
    pub fn matching(&self, name: &Name) -> Vec<usize> {
        let runs = |name: &Name| name.indices.iter().all(|it| is_running(it));
        let is_same = |it: &Name| {
            it.indices.len() == name.indices.len()
                && (it.indices.iter().zip(&name.indices))
                    .all(|(a, b)| a == b || is_running(a) && is_running(b))
        };
        let is_instance =
            |it: &Name| runs(name) && !name.indices.is_empty() && !it.indices.is_empty();
        let is_whole = |it: &Name| runs(name) && (runs(it) || name.indices.is_empty());
        let tests: [&dyn Fn(&Name) -> bool; 3] = [&is_same, &is_instance, &is_whole];
        let passing = |test: &dyn Fn(&Name) -> bool| {
            let fields = self.fields.iter().enumerate();
            Vec::from_iter(
                fields
                    .filter(|(_, it)| it.name.base == name.base && test(&it.name))
                    .map(|(at, _)| at),
            )
        };
        tests
            .into_iter()
            .map(passing)
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// The term in the layout's own names: `HW` is `H*W`, `p_v<v` is `p_i<i`, and `A` may be `a`.
    pub fn in_own_names(&self, term: &Term) -> Term {
        term.map(&|part| {
            let name = part.name().filter(|it| self.matching(it).is_empty())?;
            let is_known = |it: &Name| !self.matching(it).is_empty();
            let spellings = [
                name.base.to_lowercase(),
                name.base.to_uppercase(),
                name.base.replace('\'', ""),
            ];
            let spellings = spellings.map(|base| Name {
                base,
                ..name.clone()
            });
            let is_array = |it: &Name| {
                let mut fields = self.matching(it).into_iter().map(|at| &self.fields[at]);
                fields.any(|it| it.is_text || !it.name.indices.is_empty())
            };
            (self
                .with_running_indices(name)
                .filter(is_known)
                .map(Term::Name))
            .or_else(|| self.as_product(name))
            .or_else(|| spellings.into_iter().find(is_array).map(Term::Name))
        })
    }

    fn with_running_indices(&self, name: &Name) -> Option<Name> {
        let index =
            |(it, running): (&String, &str)| self.is_free_letter(it).then(|| running.to_owned());
        let indices = name.indices.iter().zip(["i", "j"]).map(index);
        Some(Name {
            base: name.base.clone(),
            indices: indices.collect::<Option<_>>()?,
        })
    }

    /// Whether it can only be an index.
    pub fn is_free_letter(&self, text: &str) -> bool {
        matches!(text.as_bytes(), [b'a'..=b'z'])
            && !(self.fields.iter()).any(|it| it.name == Name::plain(text))
    }

    fn as_product(&self, name: &Name) -> Option<Term> {
        let mut factors = Vec::from_iter(name.base.chars().map(|it| Name::plain(&it.to_string())));
        factors.last_mut()?.indices.clone_from(&name.indices);
        let are_known = factors.iter().all(|it| !self.matching(it).is_empty());
        let factors = factors.into_iter().map(Term::Name);
        factors.reduce(|a, b| a.with('*', b)).filter(|_| are_known)
    }

    /// The count and the body of all repeated lines.
    pub fn repeats(&self) -> Vec<(&Term, &[Part])> {
        fn within(parts: &[Part]) -> Vec<(&Term, &[Part])> {
            let each = parts.iter().flat_map(|part| match part {
                Part::Repeat(count, body) => [vec![(count, &body[..])], within(body)].concat(),
                _ => Vec::new(),
            });
            each.collect()
        }
        within(&self.parts)
    }

    /// Those of the first repeated line that has several.
    pub fn kinds(&self) -> &[(String, Vec<Part>)] {
        let kinds = self.repeats().into_iter().find_map(|it| match it.1 {
            [Part::Choice(kinds)] => Some(&kinds[..]),
            _ => None,
        });
        kinds.unwrap_or_default()
    }

    /// Whether a field is a count of lines, or an array's length.
    pub fn is_size(&self, at: usize) -> bool {
        let lengths = self.fields.iter().flat_map(|it| &it.length);
        let mut sizes = lengths.chain(self.repeats().into_iter().map(|it| it.0));
        sizes.any(|it| *it == Term::Field(at))
    }

    /// The term with each name replaced by the last field up to `last` that it can mean there.
    pub fn bind(&self, term: &Term, last: usize, scope: &[usize]) -> Option<Term> {
        let bound = self.in_own_names(term).map(&|part| {
            let is_visible = |&it: &usize| it <= last && scope.starts_with(&self.fields[it].scope);
            self.matching(part.name()?)
                .into_iter()
                .rfind(is_visible)
                .map(Term::Field)
        });
        bound.names().is_empty().then_some(bound)
    }

    /// Looks up the names in its counts and lengths. `None` if one is not there by then.
    pub fn resolved(mut self) -> Option<Self> {
        let used = fields_of(&self.parts);
        for at in (0..self.fields.len()).filter(|it| !used.contains(it)) {
            self.fields[at] = Field::default();
        }
        let mut parts = std::mem::take(&mut self.parts);
        self.resolve(&mut parts, &[])?;
        Some(Self { parts, ..self }).filter(|it| !it.parts.is_empty())
    }

    fn resolve(&mut self, parts: &mut [Part], scope: &[usize]) -> Option<()> {
        for part in parts {
            match part {
                Part::Field(at) => {
                    self.fields[*at].scope = scope.to_vec();
                    if let Some(length) = &self.fields[*at].length {
                        self.fields[*at].length =
                            Some(self.bind(length, at.checked_sub(1).unwrap_or(0), scope)?);
                    }
                }
                Part::Repeat(count, body) => {
                    let first = *fields_of(body).first()?;
                    // Statements mix up `n` and `N`.
                    let capital = count
                        .map(&|it| Some(Term::Name(Name::plain(&it.name()?.base.to_uppercase()))));
                    let bind = |count: &Term| self.bind(count, first.saturating_sub(1), scope);
                    *count = bind(count).or_else(|| bind(&capital))?;
                    self.resolve(body, &[scope, &[first]].concat())?;
                }
                Part::Choice(kinds) => {
                    for (_, parts) in kinds {
                        let inner = [scope, &fields_of(parts)[..parts.len().min(1)]].concat();
                        self.resolve(parts, &inner)?;
                    }
                }
            }
        }
        Some(())
    }
}

pub fn fields_of(parts: &[Part]) -> Vec<usize> {
    let each = parts.iter().flat_map(|part| match part {
        Part::Field(at) => vec![*at],
        Part::Repeat(_, body) => fields_of(body),
        Part::Choice(kinds) => Vec::from_iter(kinds.iter().flat_map(|it| fields_of(&it.1))),
    });
    each.collect()
}

/// The field that a list such as `a_1,a_2,…,a_n` stands for.
pub fn array(items: &[Term]) -> Option<Field> {
    let (first, last) = (items.first()?.name()?, items.last()?.name()?);
    let (mut from, mut to) = (first.indices.clone(), last.indices.clone());
    // `c_{i1},…,c_{in}` has two subscripts, with no comma.
    if let ([one], [other]) = (&from[..], &to[..])
        && one.len() == 2
        && one.is_ascii()
        && one.ends_with('1')
        && other.len() > 1
        && other.starts_with(&one[..1])
    {
        [from, to] = [one, other].map(|it| vec![it[..1].to_owned(), it[1..].to_owned()]);
    }
    let differing = (from.iter().zip(&to))
        .rposition(|(a, b)| a != b)
        .filter(|_| first.base == last.base)?;
    let start: i128 = from[differing]
        .parse()
        .ok()
        .filter(|it| (0..=9).contains(it))?;
    let length = Term::parse(&to[differing])?.plus(1 - start);
    from[differing] = "j".to_owned();
    Some(Field {
        name: Name {
            base: first.base.clone(),
            indices: from,
        },
        length: Some(length),
        offset: start - 1,
        ..Field::default()
    })
}
