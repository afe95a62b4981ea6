//! Parses what follows the names of an item: a range, a set or an alphabet, and then its traits.

use super::lex::Token;
use super::{Parser, Result, error};
use crate::expr::{Expr, Operator};
use crate::long::{self, LongRange};
use crate::rules::{Bounds, Form, Set, SortOrder, Structure, Traits};

pub struct Contents {
    pub bounds: Bounds,
    pub form: Form,
    pub traits: Traits,
    pub structure: Option<Structure>,
    pub symmetric: bool,
    pub diagonal: Option<i128>,
    /// Its strings share a line.
    pub words: bool,
    pub long: Option<LongRange>,
    pub space: Option<i128>,
    /// For each trait, whether it is marked as a guess.
    pub guesses: Vec<bool>,
}

impl Contents {
    fn new(bounds: Bounds, form: Form) -> Self {
        Self {
            bounds,
            form,
            traits: Traits::default(),
            structure: None,
            symmetric: false,
            diagonal: None,
            words: false,
            long: None,
            space: None,
            guesses: Vec::new(),
        }
    }
}

impl Parser<'_> {
    pub(super) fn contents(&mut self, name: &str, length: Option<&Expr>) -> Result<Contents> {
        let first = self.next;
        let mut contents = self.values(name, length)?;
        while let Some(Token::Word(word)) = self.peek() {
            let span = self.here();
            self.next += 1;
            match (word, &contents.form) {
                _ if contents.long.is_some() && (word != "distinct" || length.is_none()) => {
                    return error(
                        span,
                        "past 64 bits, the only trait is `distinct`, of an array",
                    );
                }
                ("chars" | "words", _) if contents.space.is_some() => {
                    return error(
                        span,
                        format!(
                            "spaces stand between `{word}`; leave the space out of the alphabet"
                        ),
                    );
                }
                ("words", Form::Word(_)) => {
                    contents.words = true;
                    continue;
                }
                ("prime", Form::Numbers)
                    if contents.bounds.decimals == 0 && contents.bounds.set.is_none() =>
                {
                    contents.bounds.prime = true
                }
                ("chars", Form::Word(alphabet)) if !contents.words => {
                    contents.form = Form::Chars(alphabet.clone());
                    continue;
                }
                ("tree", Form::Numbers) if self.json => {
                    contents.form = Form::BinaryTree;
                    continue;
                }
                ("distinct", _) if contents.bounds.vary_with_position() => {
                    return error(
                        span,
                        "`distinct` cannot be combined with bounds that use `i`; write those as a condition, as in `p[i] != i`",
                    );
                }
                ("distinct", _) => contents.traits.distinct = true,
                ("sorted", _) => contents.traits.order = Some(SortOrder::Ascending),
                ("descending", _) => contents.traits.order = Some(SortOrder::Descending),
                ("balanced", Form::Word(pairs) | Form::Chars(pairs))
                    if pairs.len() % 2 == 0 && !contents.bounds.guessed[1] =>
                {
                    contents.structure = Some(Structure::Balanced)
                }
                ("balanced", _) => {
                    return error(
                        span,
                        "`balanced` follows an alphabet of pairs, each opening and then closing, as in \"()[]\"",
                    );
                }
                ("palindrome", _) if contents.structure.is_none() => {
                    contents.structure = Some(Structure::Palindrome)
                }
                ("symmetric", _) => contents.symmetric = true,
                ("diagonal", Form::Numbers) if contents.bounds.are_integers() => {
                    contents.diagonal = Some(self.constant()?)
                }
                _ => {
                    return error(
                        span,
                        "expected a comma before the next name, or one of `distinct`, `sorted`, `descending`, `palindrome`, `symmetric`, `prime` and `diagonal 0` (integers), `balanced`, `chars` and `words` (after an alphabet) and `tree` (numbers, in a signature)",
                    );
                }
            }
            contents.guesses.push(self.guess());
        }
        self.are_guesses(&contents.guesses, first)?;
        Ok(contents)
    }

    /// Whether the traits since token number `first` are guesses. They are all so, or none is.
    pub(super) fn are_guesses(&self, marks: &[bool], first: usize) -> Result<bool> {
        if marks.contains(&true) && marks.contains(&false) {
            return error(
                self.since(first),
                "mark all of these traits with `?`, or none",
            );
        }
        Ok(marks.contains(&true))
    }

    fn values(&mut self, name: &str, length: Option<&Expr>) -> Result<Contents> {
        if let Some(length) = length
            && self.eat(Token::Word("permutation"))
        {
            let bounds = Bounds::integers(Expr::Constant(1), length.clone());
            let (mut contents, is_guess) = (Contents::new(bounds, Form::Numbers), self.guess());
            contents.bounds.guessed = [is_guess; 2];
            contents.traits.distinct = true;
            contents.guesses.push(is_guess);
            return Ok(contents);
        }
        if let Some(length) = length
            && self.eat(Token::Word("parents"))
        {
            let vertices = Bounds::integers(Expr::Constant(1), length.clone().plus(1));
            return Ok(Contents {
                structure: Some(Structure::Parents),
                guesses: vec![self.guess()],
                ..Contents::new(vertices, Form::Numbers)
            });
        }
        if self.eat(Token::Word("boolean")) {
            let words = Set::Words(vec!["false".to_owned(), "true".to_owned()]);
            return Ok(Contents::new(Bounds::of_set(words), Form::Numbers));
        }
        self.expect(Token::Word("in"), &format!(
            "expected `in`, as in `{name} in 1..100`; names that share a range are separated by spaces, and repeated lines need a colon, as in `{name} times:`"
        ))?;
        if self.eat(Token::Symbol("{")) {
            let mut bounds = Bounds::of_set(self.set()?);
            bounds.guessed = [self.guess(); 2];
            return Ok(Contents::new(bounds, Form::Numbers));
        }
        let Some(Token::Quoted(letters)) = self.peek() else {
            return self.range();
        };
        let mut alphabet = self.alphabet(letters)?;
        self.next += 1;
        let last = alphabet.len() as i128 - 1;
        let space = (!self.json && alphabet.contains(&b' ')).then_some(last);
        // The first letter is the simplest, and a space cannot stand everywhere.
        alphabet.sort_by_key(|&it| space.is_some() && it == b' ');
        let last = Expr::Constant(last);
        let mut bounds = Bounds::integers(Expr::Constant(0), last);
        if self.guess() {
            // Every other letter can be read, and lies beyond the guessed bound.
            bounds.guessed[1] = true;
            let others: Vec<u8> = (b' '..=u8::MAX)
                .filter(|it| !alphabet.contains(it))
                .collect();
            alphabet.extend(others);
        } else if space.is_none() && self.eat(Token::Word("first")) {
            bounds.high = bounds.high.with(Operator::Min, self.expression()?.plus(-1));
        }
        Ok(Contents {
            space,
            ..Contents::new(bounds, Form::Word(alphabet))
        })
    }

    fn range(&mut self) -> Result<Contents> {
        let first = self.next;
        let fault = match self.bounds() {
            Ok(bounds) => return Ok(Contents::new(bounds, Form::Numbers)),
            Err(fault) => fault,
        };
        self.next = first;
        let range = self.long_range().ok_or(fault)?;
        let last = if range.ends[0][0] == long::MINUS {
            long::MINUS
        } else {
            9
        };
        let letters = Bounds::integers(Expr::Constant(0), Expr::Constant(last));
        Ok(Contents {
            long: Some(range),
            words: true,
            ..Contents::new(letters, Form::Word(long::ALPHABET.to_vec()))
        })
    }

    /// What follows `{`.
    fn set(&mut self) -> Result<Set> {
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        loop {
            let span = self.here();
            match self.peek() {
                Some(Token::Quoted(word)) => {
                    if !self.json && (word.is_empty() || word.contains(char::is_whitespace)) {
                        return error(span, "a word of the input is not empty, and has no spaces");
                    }
                    words.push(self.written(word));
                    self.next += 1;
                }
                _ => numbers.push(self.constant()?),
            }
            if !numbers.is_empty() && !words.is_empty() {
                return error(span, "a set holds integers or quoted words, and not both");
            }
            if !self.eat(Token::Symbol(",")) {
                break;
            }
        }
        self.expect(Token::Symbol("}"), "expected `,` or `}`, as in `{1, 2, 5}`")?;
        numbers.sort_unstable();
        numbers.dedup();
        Ok(if words.is_empty() {
            Set::Numbers(numbers)
        } else {
            Set::Words(words)
        })
    }

    /// A word as the input has it.
    pub(super) fn written(&self, word: &str) -> String {
        match self.json {
            true => serde_json::Value::from(word).to_string(),
            false => word.to_owned(),
        }
    }

    /// Expands `a-z0-9_`. Between punctuation, as in `+-*/`, a dash is a letter.
    fn alphabet(&self, written: &str) -> Result<Vec<u8>> {
        let mut letters = Vec::new();
        let mut rest = written.as_bytes();
        while let [first, tail @ ..] = rest {
            let (last, tail) = match tail {
                [b'-', last, tail @ ..]
                    if *last == b'~'
                        || (first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric()) =>
                {
                    (last, tail)
                }
                _ => (first, tail),
            };
            if first > last {
                return error(
                    self.here(),
                    "write a range of letters in order, as in \"a-z\"",
                );
            }
            for letter in *first..=*last {
                if !letters.contains(&letter) {
                    letters.push(letter);
                }
            }
            rest = tail;
        }
        let is_allowed = |letter: &u8| letter.is_ascii_graphic() || *letter == b' ';
        if letters.is_empty() || (letters == b" " && !self.json) || !letters.iter().all(is_allowed)
        {
            return error(
                self.here(),
                "an alphabet lists printable ASCII letters, as in \"a-z\" or \".#\"",
            );
        }
        Ok(letters)
    }
}
