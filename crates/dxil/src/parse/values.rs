//! Values and constants.

use dxschema_diagnostic::did_you_mean;

use super::lexer::{Kind, Token};
use super::{ParseError, Parser, Result, mistake};
use crate::generated::qualifiers::AssemblyFlags;
use crate::{Constant, Type, TypeId, Value, float, wide};

impl<'t> Parser<'t> {
    /// A type, and then a value of it.
    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// A value that belongs to no function.
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Value> {
        if self.token.kind == Kind::Local || ty == TypeId::METADATA {
            return Err(self.unexpected("a constant"));
        }
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Result<Value> {
        let start = self.token.start;
        let constant = match (self.token.kind, self.token.text) {
            _ if ty == TypeId::METADATA => return self.metadata_argument(),
            (Kind::Local | Kind::Global | Kind::Integer | Kind::Float, _)
            | (Kind::Word, "undef" | "null" | "true" | "false" | "zeroinitializer") => {
                let token = self.advance();
                return self.one_token_value(token, ty);
            }
            (Kind::Punctuation(b'{' | b'[' | b'<'), _) => self.nested(|parser| parser.aggregate(ty))?,
            (Kind::Word, "c") => self.characters(ty)?,
            (Kind::Word, "asm") => {
                let assembly = self.assembly()?;
                self.module.pointee_signature(ty).map_err(|_| self.misfit(self.since(start), "inline assembly", ty))?;
                assembly
            }
            (Kind::Word, word) if word.starts_with("u0x") || word.starts_with("s0x") => self.hexadecimal_integer(ty)?,
            _ => {
                let value = self.expression()?;
                return self.fitted(value, ty, start);
            }
        };
        Ok(self.module.add_constant(ty, constant))
    }

    /// Checks that a value, which starts at `start`, has this type.
    pub(super) fn fitted(&self, value: Value, ty: TypeId, start: usize) -> Result<Value> {
        if self.module.type_of(value) == ty {
            return Ok(value);
        }
        let (found, wanted) = (self.type_text(self.module.type_of(value)), self.type_text(ty));
        Err(mistake!(self.since(start), "this has type `{found}`, but `{wanted}` is needed"))
    }

    #[cold]
    fn misfit(&self, span: std::ops::Range<usize>, what: &str, ty: TypeId) -> ParseError {
        mistake!(span, "{what} cannot have type `{}`", self.type_text(ty))
    }

    #[inline]
    pub(super) fn one_token_value(&mut self, token: Token<'t>, ty: TypeId) -> Result<Value> {
        let own = &self.module[ty];
        let constant = match (token.kind, token.text) {
            (Kind::Local, _) => return self.local(token, ty),
            (Kind::Global, _) => return self.global(token, ty),
            (Kind::Integer, digits) if own.is_integer() => {
                let number = match digits.parse() {
                    Ok(value) => Constant::Integer { value },
                    Err(_) => wide_integer(token, digits.trim_start_matches(['-', '+']), 10, digits.starts_with('-'))?,
                };
                self.whole(number, token, ty)?
            }
            (Kind::Integer, digits) if own.is_float() => {
                return Err(self.misfit(token.span(), "an integer", ty).with_help(format!("write `{digits:.80}.0`")));
            }
            (Kind::Float, _) if own.is_float() => self.float(token, ty)?,
            (Kind::Word, "undef") if own.is_storable() => Constant::Undef,
            (Kind::Word, "zeroinitializer") if own.is_storable() => Constant::Null,
            (Kind::Word, "null") if own.is_pointer() => Constant::Null,
            (Kind::Word, word @ ("true" | "false")) if ty == TypeId::I1 => {
                Constant::Integer { value: (word == "true").into() }
            }
            _ => return Err(self.misfit(token.span(), &format!("`{}`", token.shown()), ty)),
        };
        Ok(self.module.add_constant(ty, constant))
    }

    fn hexadecimal_integer(&mut self, ty: TypeId) -> Result<Constant> {
        let token = self.advance();
        if !self.module[ty].is_integer() {
            return Err(self.misfit(token.span(), "an integer", ty));
        }
        let number = match u64::from_str_radix(&token.text[3..], 16) {
            // LLVM takes the highest bit that is set for the sign.
            Ok(bits @ 1..) if token.text.starts_with('s') => {
                Constant::Integer { value: ((bits << bits.leading_zeros()) as i64) >> bits.leading_zeros() }
            }
            _ => wide_integer(token, &token.text[3..], 16, false)?,
        };
        self.whole(number, token, ty)
    }

    /// An integer that its type can hold, with or without a sign. LLVM would cut any other in silence.
    #[inline]
    fn whole(&self, number: Constant, token: Token<'_>, ty: TypeId) -> Result<Constant> {
        if number.fits_in(self.module[ty].bits().unwrap_or(0)) {
            return Ok(number);
        }
        Err(mistake!(token.span(), "`{}` does not fit in `{}`", token.shown(), self.type_text(ty)))
    }

    fn float(&self, token: Token<'_>, ty: TypeId) -> Result<Constant> {
        let malformed = || mistake!(token.span(), "`{}` is not a number", token.shown());
        let hexadecimal = |digits| u128::from_str_radix(digits, 16).map_err(|_| malformed());
        let double =
            match token.text.strip_prefix("0x").map(|rest| (rest, rest.split_at_checked(1).unwrap_or_default())) {
                None => token.text.parse::<f64>().map_err(|_| malformed())?.to_bits(),
                Some((_, (letter @ ("H" | "K" | "L" | "M"), digits))) => {
                    let (low, high) = hexadecimal(digits).map(|all| (all as u64, (all >> 64) as u64))?;
                    return match (letter, &self.module[ty]) {
                        ("H", Type::Half) if high > 0 || low > 0xFFFF => Err(malformed()),
                        ("K", Type::Extended) if high > 0xFFFF => Err(malformed()),
                        ("H", Type::Half) | ("K", Type::Extended) => Ok(Constant::Float { bits: low, high }),
                        ("L", Type::Quad) | ("M", Type::DoubleDouble) => Ok(Constant::Float { bits: high, high: low }),
                        _ => Err(self.misfit(token.span(), &format!("a number after `0x{letter}`"), ty)),
                    };
                }
                Some((digits, _)) => hexadecimal(digits)?.try_into().map_err(|_| malformed())?,
            };
        let bits = float::narrow(ty, double).ok_or_else(|| {
            let nearest = f64::from(f64::from_bits(double) as f32).to_bits();
            let help = (ty == TypeId::FLOAT).then(|| format!("the nearest `float` is `0x{nearest:X}`"));
            mistake!(token.span(), "a `{}` cannot hold exactly this number", self.type_text(ty)).with_help(help)
        })?;
        Ok(Constant::Float { bits, high: 0 })
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<Constant> {
        let open = self.advance();
        let is_packed = open.text == "<" && self.accept(b'{');
        let close = match (open.text, &self.module[ty]) {
            ("[", Type::Array { .. }) => b']',
            ("<", Type::Vector { .. }) if !is_packed => b'>',
            ("{", Type::Struct { packed: false, .. }) => b'}',
            ("<", Type::Struct { packed: true, .. }) if is_packed => b'}',
            _ => return Err(self.misfit(self.since(open.start), "a constant in these brackets", ty)),
        };
        let mut elements = Vec::new();
        self.list(close, |parser| {
            let (start, element) = (parser.token.start, parser.typed_constant()?);
            let wanted = parser.module[ty].member(elements.len() as u64);
            elements.push(wanted.map_or(Ok(element), |wanted| parser.fitted(element, wanted, start))?);
            Ok(())
        })?;
        if is_packed {
            self.expect(b'>')?;
        }
        self.check_length(ty, elements.len(), open.start)?;
        Ok(if elements.is_empty() && close == b']' { Constant::Undef } else { Constant::Aggregate { elements } })
    }

    fn characters(&mut self, ty: TypeId) -> Result<Constant> {
        let (start, bytes) = (self.advance().start, self.string()?);
        if !matches!(self.module[ty], Type::Array { element: TypeId::I8, .. }) {
            return Err(self.misfit(self.since(start), "a string", ty));
        }
        self.check_length(ty, bytes.len(), start)?;
        Ok(Constant::Data { elements: bytes.iter().map(|&byte| byte.into()).collect() })
    }

    fn check_length(&self, ty: TypeId, count: usize, start: usize) -> Result<()> {
        match self.module[ty].length().unwrap_or(0) {
            length if length == count as u64 => Ok(()),
            length => {
                Err(mistake!(self.since(start), "this has {count} elements, but `{}` has {length}", self.type_text(ty)))
            }
        }
    }

    pub(super) fn assembly(&mut self) -> Result<Constant> {
        self.advance();
        let flags = std::iter::from_fn(|| self.accept_known(AssemblyFlags::from_keyword_name))
            .fold(0, |all, flag| all | flag.0);
        let text = self.string()?.into_owned();
        self.expect(b',')?;
        Ok(Constant::Assembly { flags: flags.into(), text, constraints: self.string()?.into_owned() })
    }

    /// A constant that gives its own type.
    pub(super) fn expression(&mut self) -> Result<Value> {
        if self.token.is("blockaddress") {
            return self.block_address();
        }
        let start = self.token.start;
        let Some(code) = self.opcode().filter(|code| !code.constant().is_empty()) else {
            let help = did_you_mean(
                self.token.text,
                ["undef", "null", "true", "false", "zeroinitializer", "getelementptr", "bitcast"],
            );
            return Err(self.unexpected("a value").with_help(help));
        };
        let (instruction, ty) = self.nested(|parser| parser.instruction(code, code.constant()))?;
        if !instruction.values().all(Value::is_constant) {
            return Err(mistake!(self.since(start), "a constant can only be computed from constants"));
        }
        let value = self.module.add_constant(ty, Constant::Expression { instruction: Box::new(instruction) });
        match self.module.definition(value) {
            Some(crate::Instruction::ExtractValue { .. }) => {
                Err(mistake!(self.since(start), "bitcode cannot hold this constant"))
            }
            _ => Ok(value),
        }
    }
}

fn wide_integer(token: Token<'_>, digits: &str, radix: u32, is_negative: bool) -> Result<Constant> {
    let words = wide::from_digits(digits, radix, is_negative);
    let too_wide = || mistake!(token.span(), "this is not an integer of up to {} bits", wide::MAX_WORDS * 64);
    Ok(Constant::WideInteger { words: words.ok_or_else(too_wide)? })
}
