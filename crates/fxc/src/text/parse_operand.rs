//! Parses registers and literals.

use dxschema_diagnostic::{did_you_mean, quoted};
use dxschema_runtime::components::{ComponentMask, MinPrecision};

use super::ParseError;
use super::cursor::{Cursor, Result};
use super::number::{Literals, parse_double};
use super::print::COMPONENTS;
use crate::generated::registers::{RegisterFile, Width};
use crate::generated::slots::Usage;
use crate::model::field::Vocabulary;
use crate::model::{Components, Index, Operand};

/// What the meaning of an operand's text depends on.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub usage: Usage,
    pub literals: Literals,
    pub has_ranges: bool,
    pub depth: usize,
}

impl Cursor<'_> {
    pub(super) fn operand(&mut self, context: Context) -> Result<Operand> {
        let (negated, absolute) = (self.eat("-"), self.eat("|"));
        let mut operand = Operand { negated, absolute, ..Operand::default() };
        operand.file = self.file()?;
        if operand.file.words().is_some() {
            self.literal(&mut operand, context.literals)?;
        } else {
            operand.indices = self.indices(operand.file, context)?;
            operand.components = self.components(operand.file, context)?;
        }
        self.annotations(&mut operand)?;
        if absolute {
            self.expect("|")?;
            self.annotations(&mut operand)?;
        }
        Ok(operand)
    }

    /// A literal of one number, without `l(` and `)`.
    pub(super) fn bare_literal(&mut self, literals: Literals) -> Result<Operand> {
        let literal = vec![self.literal_number(literals)?];
        Ok(Operand { file: RegisterFile::LITERAL, components: Components::One, literal, ..Operand::default() })
    }

    fn file(&mut self) -> Result<RegisterFile> {
        let start = self.skip();
        let letters = self.take(|own| own.is_ascii_alphabetic());
        if letters.is_empty() {
            let is_number = self.rest().starts_with(|next: char| next.is_ascii_digit());
            let help = is_number.then(|| "a number stands in a literal, as in `l(1)`".to_owned());
            return Err(self.unexpected("a register or a literal").with_help(help));
        }
        let (files, mut ahead) = (RegisterFile::values().iter().copied(), *self);
        let is_literal = ahead.eat("(");
        let is_named = |file: &RegisterFile| {
            file.words().is_some() == is_literal
                && [file.prefix(), file.short_prefix()].iter().flatten().any(|own| own.eq_ignore_ascii_case(letters))
        };
        files.clone().find(is_named).ok_or_else(|| {
            let kind = if is_literal { "literal" } else { "register" };
            let others = files.filter(|file| file.words().is_some() == is_literal).filter_map(RegisterFile::prefix);
            ParseError::new(start..self.at, format!("{} is no kind of {kind}", quoted(letters)))
                .with_help(did_you_mean(letters, others))
        })
    }

    fn literal(&mut self, operand: &mut Operand, literals: Literals) -> Result<()> {
        let start = self.skip();
        self.expect("(")?;
        let (count, choices) = if operand.file == RegisterFile::DOUBLE_LITERAL {
            let doubles = self.items(")", |cursor| cursor.number("a double", parse_double))?;
            operand.literal = doubles.iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]).collect();
            (doubles.len(), "one or two")
        } else {
            operand.literal = self.items(")", |cursor| cursor.literal_number(literals))?;
            (operand.literal.len(), "one or four")
        };
        operand.components = if count == 1 { Components::One } else { Components::Mask(ComponentMask::empty()) };
        if operand.literal.len() != operand.literal_words() {
            return Err(ParseError::new(
                start..self.at,
                format!("a literal has {choices} numbers, but this has {count}"),
            ));
        }
        Ok(())
    }

    pub(super) fn literal_number(&mut self, literals: Literals) -> Result<u32> {
        self.number("a number of 32 bits", |text| literals.parse(text))
    }

    /// Takes no more than the register can have, since other slots may follow in brackets.
    fn indices(&mut self, file: RegisterFile, context: Context) -> Result<Vec<Index>> {
        let (start, is_range) = (self.at, context.has_ranges && file.class().is_some());
        let mut indices: Vec<Index> = Vec::new();
        let digits = self.take(|own| own.is_ascii_digit());
        if !digits.is_empty() {
            let too_large =
                |_| ParseError::new(start..self.at, format!("{} is not an integer of 32 bits", quoted(digits)));
            indices.push(digits.parse::<u32>().map_err(too_large)?.into());
        }
        if is_range && context.usage == Usage::BOUND && !indices.is_empty() {
            let help = || "from shader model 5.1 a binding is declared as a range, as in `T0[3:3]`".to_owned();
            self.expect("[").map_err(|error| error.with_help(help()))?;
            indices.push(self.integer()?.into());
            self.expect(":").map_err(|error| error.with_help(help()))?;
            indices.push(if self.eat("*") { u32::MAX } else { self.integer()? }.into());
            self.expect("]")?;
            return Ok(indices);
        }
        let most = usize::from(file.indices().unwrap_or(0)) + usize::from(is_range || file.vertices().is_some());
        while indices.len() < most && self.eat("[") {
            indices.push(self.index(context)?);
            self.expect("]")?;
        }
        Ok(indices)
    }

    fn index(&mut self, context: Context) -> Result<Index> {
        if !self.peek().is_some_and(|next| next.is_ascii_alphabetic()) {
            return self.integer().map(Index::from);
        }
        if context.depth == Operand::MAX_DEPTH {
            let message = format!("indices nest deeper than the limit of {}", Operand::MAX_DEPTH);
            return Err(ParseError::limit(self.at..self.at + 1, message));
        }
        let relative = self.operand(Context { usage: Usage::READ, depth: context.depth + 1, ..context })?;
        let offset = if self.eat("+") {
            self.integer()?
        } else if self.eat("-") {
            self.integer()?.wrapping_neg()
        } else {
            0
        };
        Ok(Index { offset, relative: Some(Box::new(relative)) })
    }

    fn components(&mut self, file: RegisterFile, context: Context) -> Result<Components> {
        let Context { usage, has_ranges, .. } = context;
        if usage == Usage::BOUND || !self.eat(".") {
            let is_range = usage == Usage::BOUND && has_ranges && file.class().is_some();
            let width = if usage.declares() { file.declared_width() } else { file.width() };
            return Ok(match if is_range { Some(Width::FOUR) } else { width } {
                Some(Width::FOUR) if usage.has_mask() => Components::Mask(ComponentMask::all()),
                Some(Width::FOUR) => Components::IN_ORDER,
                Some(Width::ONE) => Components::One,
                _ => Components::None,
            });
        }
        if usage.has_mask() {
            return self.mask().map(Components::Mask);
        }
        Ok(match *self.letters()? {
            [only] => Components::Select(only),
            // As in Direct3D 9, the last of a short swizzle repeats.
            ref some => Components::Swizzle([0, 1, 2, 3].map(|at: usize| some[at.min(some.len() - 1)])),
        })
    }

    pub(super) fn mask(&mut self) -> Result<ComponentMask> {
        let (start, components) = (self.skip(), self.letters()?);
        if !components.is_sorted_by(|one, next| one < next) {
            return Err(ParseError::new(start..self.at, "a mask has each component at most once, in the order `xyzw`"));
        }
        Ok(ComponentMask(components.into_iter().map(|component| 1 << component).sum()))
    }

    /// One to four components.
    fn letters(&mut self) -> Result<Vec<u8>> {
        let before = *self;
        let letters = self.identifier();
        let number =
            |letter: char| (0..).zip(COMPONENTS).find(|(_, own)| own.eq_ignore_ascii_case(&letter)).map(|own| own.0);
        let components: Option<Vec<u8>> = letters.chars().map(number).collect();
        components.filter(|own| (1..=4).contains(&own.len())).ok_or_else(|| before.unexpected("one to four of `xyzw`"))
    }

    fn annotations(&mut self, operand: &mut Operand) -> Result<()> {
        while self.eat("{") {
            if self.eat("nonuniform") {
                operand.non_uniform = true;
            } else {
                operand.precision =
                    MinPrecision(self.expect_word(Vocabulary::PRECISIONS, "a precision or `nonuniform`")?);
                // That is the result's precision, and is stored there.
                if self.eat("as") {
                    self.expect_word(Vocabulary::PRECISIONS, "a precision")?;
                }
            }
            self.expect("}")?;
        }
        Ok(())
    }
}
