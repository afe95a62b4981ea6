//! Parses a formula into terms, and into chains of comparisons such as `1≤l,r≤n`.

use crate::statement::sentences::{is_quoted, unquote};

/// A longer formula is not a bound. The limit keeps the parser's recursion shallow.
const LONGEST: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Integer(i128),
    Real(f64),
    Name(Name),
    /// A name that has been looked up in the layout, by the field's number.
    Field(usize),
    /// `i`: the position in an array or among repeated lines, from 1.
    Position,
    Quoted(String),
    Binary(char, Box<Term>, Box<Term>),
    Call(Function, Vec<Term>),
    Dots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    Gcd,
    /// One item of a list: its field, and then one or two positions from 1.
    Item,
    /// An absolute value, or a string's length.
    Abs,
    Sum,
    Tuple,
    Set,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub base: String,
    pub indices: Vec<String>,
}

impl Name {
    pub fn plain(base: &str) -> Self {
        Self {
            base: base.to_owned(),
            indices: Vec::new(),
        }
    }

    /// `a_i` for `a_1` or `a_n`.
    pub fn each(&self) -> Self {
        Self {
            base: self.base.clone(),
            indices: vec!["i".to_owned(); self.indices.len()],
        }
    }

    /// `@` is what its sentence is about, and `§` a list that leaves no doubt.
    pub fn is_topic(&self) -> bool {
        matches!(&*self.base, "@" | "§")
    }

    /// `i` or `j`, as a name of its own.
    pub fn is_index(&self) -> bool {
        self.indices.is_empty() && matches!(&*self.base, "i" | "j")
    }
}

/// Whether a subscript stands for every position, as in `a_i`, and not for one, as in `x_1`.
pub fn is_running(index: &str) -> bool {
    matches!(index, "i" | "j" | "k" | "q" | "ij")
}

impl Term {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser::new(text)?;
        parser.sum().filter(|_| parser.rest.is_empty())
    }

    /// `|@|`
    pub fn topic_length() -> Self {
        Self::Call(Function::Abs, vec![Self::Name(Name::plain("@"))])
    }

    /// Folds constants.
    pub fn with(self, operator: char, right: Self) -> Self {
        let exact = match (&self, operator, &right) {
            (_, '+' | '-', Self::Integer(0)) => return self,
            (Self::Integer(0), '+', _) => return right,
            (Self::Integer(a), _, Self::Integer(b)) => match operator {
                '+' => a.checked_add(*b),
                '-' => a.checked_sub(*b),
                '*' => a.checked_mul(*b),
                '/' => a.checked_div(*b),
                '%' => a.checked_rem(*b),
                _ if *b < 0 => return Self::Real((*a as f64).powf(*b as f64)),
                _ => u32::try_from(*b).ok().and_then(|b| a.checked_pow(b)),
            },
            (Self::Real(a), '*', Self::Integer(b)) if *b >= 100 => {
                Some((a * *b as f64).round() as i128)
            }
            (Self::Integer(0), '-', Self::Real(b)) => return Self::Real(-b),
            (Self::Binary(inner @ ('+' | '-'), a, b), '+' | '-', Self::Integer(_))
                if matches!(**b, Self::Integer(_)) =>
            {
                return match Self::Integer(0)
                    .with(*inner, *b.clone())
                    .with(operator, right)
                {
                    Self::Integer(offset @ ..0) => {
                        a.clone().with('-', Self::Integer(offset.saturating_neg()))
                    }
                    offset => a.clone().with('+', offset),
                };
            }
            _ => None,
        };
        exact.map_or_else(
            || Self::Binary(operator, self.into(), right.into()),
            Self::Integer,
        )
    }

    pub fn plus(self, offset: i128) -> Self {
        self.with(
            if offset < 0 { '-' } else { '+' },
            Self::Integer(offset.saturating_abs()),
        )
    }

    /// It and all that is inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let inner = match self {
            Self::Binary(_, a, b) => [a.parts(), b.parts()].concat(),
            Self::Call(_, arguments) => Vec::from_iter(arguments.iter().flat_map(Self::parts)),
            _ => Vec::new(),
        };
        [vec![self], inner].concat()
    }

    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn names(&self) -> Vec<&Name> {
        Vec::from_iter(self.parts().into_iter().filter_map(Self::name))
    }

    pub fn fields(&self) -> Vec<usize> {
        let field = |part: &Self| {
            if let Self::Field(it) = part {
                Some(*it)
            } else {
                None
            }
        };
        Vec::from_iter(self.parts().into_iter().filter_map(field))
    }

    /// Such as `n-1`, the number of a tree's edges.
    pub fn is_one_less(&self) -> bool {
        matches!(self, Self::Binary('-', _, one) if **one == Self::Integer(1))
    }

    pub fn is_constant(&self) -> bool {
        !(self.parts().iter()).any(|it| {
            matches!(
                it,
                Self::Name(_) | Self::Field(_) | Self::Position | Self::Dots
            )
        })
    }

    /// The same term, with what `replace` gives for a part in place of that part.
    pub fn map(&self, replace: &impl Fn(&Self) -> Option<Self>) -> Self {
        replace(self).unwrap_or_else(|| match self {
            Self::Binary(operator, a, b) => a.map(replace).with(*operator, b.map(replace)),
            Self::Call(function, arguments) => Self::Call(
                *function,
                Vec::from_iter(arguments.iter().map(|it| it.map(replace))),
            ),
            other => other.clone(),
        })
    }
}

/// The names, numbers and dots of a list such as `a_1,a_2,…,a_n` or `s_1s_2…s_n`.
pub fn list(text: &str) -> Option<Vec<Term>> {
    let (mut parser, mut items) = (Parser::new(text)?, Vec::new());
    while !parser.rest.is_empty() {
        if !parser.eat(',') {
            items.push(
                parser
                    .atom()
                    .filter(|it| !matches!(it, Term::Call(..) | Term::Binary(..)))?,
            );
        }
    }
    Some(items)
}

/// Groups of terms, and the relation between each group and the next.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub groups: Vec<Vec<Term>>,
    pub relations: Vec<char>,
}

impl Chain {
    /// `a≥b>c` as `c<b≤a`.
    pub fn ascending(mut self) -> Self {
        if self.relations.iter().all(|it| "≥>".contains(*it)) {
            let turned = |it: &char| if *it == '>' { '<' } else { '≤' };
            self.relations = Vec::from_iter(self.relations.iter().rev().map(turned));
            self.groups.reverse();
        }
        self
    }
}

/// A comma may list subjects, as in `1≤a,b≤9`, or start another chain, as in `1≤a≤9,0≤b`.
pub fn chains(text: &str) -> Option<Vec<Chain>> {
    let mut parser = Parser::new(text)?;
    let (mut chains, mut chain) = (Vec::new(), Chain::default());
    loop {
        let mut group = parser.terms()?;
        let relation = ['≤', '≥', '<', '>', '=', '≠', '∈']
            .into_iter()
            .find(|&it| parser.eat(it));
        let is_earlier = |term: &Term| {
            let mut earlier = chain.groups.iter().flatten();
            earlier
                .any(|it| it == term || matches!(term, Term::Binary('+' | '-', a, _) if **a == *it))
        };
        let starts_another = relation.is_some()
            && group.len() > 1
            && !group.contains(&Term::Dots)
            && (group.iter().any(|it| it.is_constant() || is_earlier(it))
                || chain.relations.len() > 1
                    && group.iter().all(|it| it.name().is_some())
                    && matches!(relation, Some('≠' | '∈'))
                || chain.relations.len() > 1
                    && group.iter().any(|it| {
                        matches!(
                            it,
                            Term::Binary(..) | Term::Call(Function::Tuple | Function::Sum, _)
                        )
                    })
                || chain.relations.last().is_some_and(|it| "=≠∈".contains(*it)));
        if starts_another {
            let next = group.split_off(if chain.groups.is_empty() {
                group.len() - 1
            } else {
                1
            });
            chain.groups.push(std::mem::replace(&mut group, next));
            chains.push(std::mem::take(&mut chain));
        }
        chain.groups.push(group);
        match relation {
            Some(relation) => chain.relations.push(relation),
            None if parser.eat(';') => chains.push(std::mem::take(&mut chain)),
            None => {
                chains.push(chain);
                return parser.rest.is_empty().then_some(chains);
            }
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn new(rest: &'a str) -> Option<Self> {
        (rest.len() <= LONGEST).then_some(Self { rest })
    }

    fn eat(&mut self, symbol: char) -> bool {
        self.rest
            .strip_prefix(symbol)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    fn take(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|it| !test(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn terms(&mut self) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        loop {
            if self.eat('±') {
                let term = self.product()?;
                terms.extend([Term::Integer(0).with('-', term.clone()), term]);
            } else {
                terms.push(self.sum()?);
            }
            if !self.eat(',') {
                return Some(terms);
            }
        }
    }

    fn sum(&mut self) -> Option<Term> {
        let mut sum = if self.rest.starts_with('-') {
            Term::Integer(0)
        } else {
            self.product()?
        };
        while let Some(operator) = ['+', '-'].into_iter().find(|&it| self.eat(it)) {
            sum = sum.with(operator, self.product()?);
        }
        // `a_1+…+a_n`
        let names = sum.names();
        if matches!(sum, Term::Binary('+', ..))
            && sum.parts().contains(&&Term::Dots)
            && names
                .iter()
                .all(|it| it.base == names[0].base && it.indices.len() == 1)
        {
            let each = Name {
                base: names.first()?.base.clone(),
                indices: vec!["i".to_owned()],
            };
            return Some(Term::Call(Function::Sum, vec![Term::Name(each)]));
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        loop {
            let is_implied = self
                .rest
                .starts_with(|it: char| it.is_ascii_alphabetic() || it == '(');
            match ['*', '/', '%'].into_iter().find(|&it| self.eat(it)) {
                None if !is_implied => return Some(product),
                operator => product = product.with(operator.unwrap_or('*'), self.power()?),
            }
        }
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.atom()?;
        Some(if self.eat('^') {
            base.with('^', Term::parse(self.script()?)?)
        } else {
            base
        })
    }

    /// What follows `_` or `^`.
    fn script(&mut self) -> Option<&'a str> {
        let (whole, mut depth) = (self.rest, 0);
        if whole.starts_with(|it: char| it.is_ascii_digit()) {
            return Some(self.take(|it| it.is_ascii_digit()));
        }
        let (at, last) = whole.char_indices().find(|&(_, it)| {
            depth += i32::from(it == '{') - i32::from(it == '}');
            depth == 0
        })?;
        let (script, rest) = whole.split_at(at + last.len_utf8());
        self.rest = rest;
        Some(if last == '}' { &script[1..at] } else { script })
    }

    fn enclosed(&mut self) -> Option<Vec<Term>> {
        let pairs = [('(', ')'), ('{', '}'), ('⦃', '⦄'), ('|', '|')];
        let (_, close) = pairs.into_iter().find(|it| self.eat(it.0))?;
        self.terms().filter(|_| self.eat(close))
    }

    /// `min{(a,b)}` has two.
    fn arguments(&mut self) -> Option<Vec<Term>> {
        let mut terms = self.enclosed()?;
        match &mut terms[..] {
            [Term::Call(Function::Tuple, inner)] => Some(std::mem::take(inner)),
            _ => Some(terms),
        }
    }

    fn atom(&mut self) -> Option<Term> {
        Some(match self.rest.chars().next()? {
            '0'..='9' => {
                let digits = self.take(|it| it.is_ascii_digit() || it == '.');
                (digits.parse().map(Term::Integer).ok()).or(digits.parse().map(Term::Real).ok())?
            }
            '…' => self.eat('…').then_some(Term::Dots)?,
            '∑' => {
                self.eat('∑');
                while self.eat('_') || self.eat('^') {
                    self.script()?;
                }
                Term::Call(Function::Sum, vec![self.product()?])
            }
            '|' => Term::Call(Function::Abs, self.enclosed()?),
            '⦃' => Term::Call(Function::Set, self.enclosed()?),
            '(' | '{' => match self.enclosed()? {
                mut one if one.len() == 1 => one.pop()?,
                several => Term::Call(Function::Tuple, several),
            },
            topic @ ('@' | '§') => {
                self.eat(topic);
                Term::Name(Name {
                    base: topic.to_string(),
                    indices: self.indices()?,
                })
            }
            letter if is_quoted(letter) => Term::Quoted(unquote(self.take(is_quoted))),
            _ => match self.take(|it| it.is_ascii_alphabetic() || it == '\'') {
                "" => return None,
                "min" => Term::Call(Function::Min, self.arguments()?),
                "max" => Term::Call(Function::Max, self.arguments()?),
                "gcd" => Term::Call(Function::Gcd, self.enclosed()?),
                base => Term::Name(Name {
                    base: base.to_owned(),
                    indices: self.indices()?,
                }),
            },
        })
    }

    fn indices(&mut self) -> Option<Vec<String>> {
        let mut indices = Vec::new();
        if self.eat('_') {
            indices.extend(self.script()?.split(',').map(str::to_owned));
        }
        while self.eat('[') {
            indices.push(self.take(|it| it != ']').to_owned());
            self.eat(']');
        }
        Some(indices)
    }
}
