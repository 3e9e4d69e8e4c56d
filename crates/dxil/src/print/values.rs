//! Types, values, constants and attributes.

use std::io::Write;

use super::text::{Cached, Text};
use crate::generated::qualifiers::AssemblyFlags;
use crate::{Attribute, AttributeKind, BlockId, Constant, FunctionId, Type, TypeId, Value, float};

impl Text<'_> {
    #[inline]
    pub fn ty(&mut self, ty: TypeId) {
        match ty {
            TypeId::I32 => self.put("i32"),
            TypeId::FLOAT => self.put("float"),
            _ => self.other_type(ty),
        }
    }

    #[inline(never)]
    fn other_type(&mut self, id: TypeId) {
        let module = self.module;
        self.cached(Cached::Type, id.index(), |text| match module[id].name() {
            Some(name) if name.is_empty() => text.slot("%", text.numbers.structs.get(id.index())),
            Some(name) => text.name("%", module.text(name).0),
            None => text.type_body(&module[id]),
        });
    }

    pub fn type_body(&mut self, ty: &Type) {
        match *ty {
            Type::Integer { bits } => self.slot("i", Some(bits)),
            Type::Pointer { pointee, address_space } => {
                self.ty(pointee);
                if address_space != 0 {
                    self.slot(" addrspace(", Some(address_space));
                    self.put(")");
                }
                self.put("*");
            }
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                let (open, close) = brackets(ty);
                self.put(open);
                self.number(ty.length().unwrap_or(0));
                self.put(" x ");
                self.ty(element);
                self.put(close);
            }
            Type::Struct { packed, ref members, .. } => self.members(packed, members, Self::ty),
            Type::Function { variadic, result, ref parameters } => {
                self.ty(result);
                self.put(" (");
                self.list(parameters.iter().copied(), Self::ty);
                self.end_parameters(variadic, parameters.len());
            }
            Type::Opaque { .. } => self.put("opaque"),
            _ => self.put(ty.code().keyword_name().unwrap_or_default()),
        }
    }

    pub fn end_parameters(&mut self, variadic: bool, count: usize) {
        self.put(match (variadic, count) {
            (false, _) => ")",
            (true, 0) => "...)",
            (true, _) => ", ...)",
        });
    }

    fn members<T: Copy>(&mut self, packed: bool, members: &[T], print: impl FnMut(&mut Self, T)) {
        self.put(if packed { "<{" } else { "{" });
        if !members.is_empty() {
            self.put(" ");
            self.list(members.iter().copied(), print);
            self.put(" ");
        }
        self.put(if packed { "}>" } else { "}" });
    }

    #[inline]
    pub fn typed(&mut self, value: Value) {
        self.ty(self.module.type_of(value));
        self.put(" ");
        self.value(value);
    }

    pub fn value(&mut self, value: Value) {
        let (module, numbers) = (self.module, self.numbers);
        match value {
            Value::Instruction(id) => match numbers.instructions.get(id.index()) {
                slot @ Some(_) => self.slot("%", slot),
                None => self.named_or("%", value, None),
            },
            Value::Constant(id) => {
                self.cached(Cached::Constant, id.index(), |text| text.constant(module.type_of(id), &module[id]));
            }
            Value::Argument(id) => self.named_or("%", value, numbers.arguments.get(id.index())),
            Value::Global(id) => self.named_or("@", value, numbers.globals.get(id.index())),
            Value::Alias(id) => self.named_or("@", value, numbers.aliases.get(id.index())),
            Value::Function(id) => {
                self.cached(Cached::Function, id.index(), |text| {
                    text.named_or("@", value, numbers.functions.get(id.index()))
                });
            }
            Value::Metadata(id) => self.metadata(Some(id)),
            Value::Label(block) => self.block(block),
        }
    }

    fn named_or(&mut self, sigil: &str, value: Value, slot: Option<u32>) {
        match self.module.name(value).0 {
            [] => self.slot(sigil, slot),
            name => self.name(sigil, name),
        }
    }

    pub fn block(&mut self, block: BlockId) {
        self.block_of(self.function, block);
    }

    fn block_of(&mut self, function: Option<FunctionId>, block: BlockId) {
        let name =
            function.and_then(|function| self.module[function].blocks.get(block.index())).map(|block| block.name);
        match name.filter(|name| !name.is_empty()) {
            Some(name) => self.name("%", self.module.text(name).0),
            None => self.slot("%", function.and_then(|id| self.numbers.blocks.get(id.index())?.get(block.index()))),
        }
    }

    fn constant(&mut self, ty: TypeId, constant: &Constant) {
        let own = &self.module[ty];
        let (open, close) = brackets(own);
        match constant {
            Constant::Null => self.put(if own.is_pointer() { "null" } else { "zeroinitializer" }),
            Constant::Integer { value } if ty == TypeId::I1 => self.put(if *value == 0 { "false" } else { "true" }),
            Constant::Integer { value } => self.number(*value),
            Constant::WideInteger { words } => self.put(&crate::wide::to_decimal(words)),
            Constant::Float { bits, high } => self.float(ty, *bits, *high),
            Constant::Aggregate { elements } => {
                if let Type::Struct { packed, .. } = *own {
                    return self.members(packed, elements, Self::typed);
                }
                self.put(open);
                self.list(elements.iter().copied(), Self::typed);
                self.put(close);
            }
            Constant::Data { elements } if matches!(own, Type::Array { element: TypeId::I8, .. }) => {
                self.put("c");
                self.quoted(&elements.iter().map(|&byte| byte as u8).collect::<Vec<_>>());
            }
            Constant::Data { elements } => {
                let element = own.member(0).unwrap_or_default();
                self.put(open);
                self.list(elements, |text, &bits| {
                    text.ty(element);
                    text.put(" ");
                    text.constant(element, &Constant::number(&text.module[element], bits));
                });
                self.put(close);
            }
            Constant::BlockAddress { function, block } => {
                self.put("blockaddress(");
                self.value(Value::Function(*function));
                self.put(", ");
                self.block_of(Some(*function), *block);
                self.put(")");
            }
            Constant::Assembly { flags, text, constraints } => {
                self.put("asm ");
                for flag in AssemblyFlags(*flags as u32).iter() {
                    self.word_before(flag.keyword_name());
                }
                self.list([text, constraints], |text, string| text.quoted(string));
            }
            Constant::Expression { instruction } => self.template(instruction, instruction.code().constant()),
            Constant::Undef => self.put("undef"),
        }
    }

    fn float(&mut self, ty: TypeId, bits: u64, high: u64) {
        let (prefix, parts) = match self.module[ty] {
            Type::Half => ("0xH", [(bits, 4), (0, 0)]),
            Type::Extended => ("0xK", [(high, 4), (bits, 16)]),
            Type::Quad => ("0xL", [(bits, 16), (high, 16)]),
            Type::DoubleDouble => ("0xM", [(bits, 16), (high, 16)]),
            _ => {
                let double = float::widen(ty, bits).unwrap_or(bits);
                if self.short_decimal(f64::from_bits(double)) {
                    return;
                }
                ("0x", [(double, (u64::BITS - double.leading_zeros()).div_ceil(4)), (0, 0)])
            }
        };
        self.put(prefix);
        parts.into_iter().for_each(|(number, digits)| self.hexadecimal(number, digits));
    }

    /// Prints a number as C's `%e` does, if those seven digits give the same number back.
    fn short_decimal(&mut self, number: f64) -> bool {
        let start = self.out.len();
        write!(self.out, "{number:.6e}").ok();
        let printed = std::str::from_utf8(&self.out[start..]).unwrap_or_default();
        let is_exact = number.is_finite() && printed.parse() == Ok(number);
        let exponent =
            printed.split_once('e').and_then(|(digits, exponent)| Some((digits.len(), exponent.parse::<i32>().ok()?)));
        let Some((digits, exponent)) = exponent.filter(|_| is_exact) else {
            self.out.truncate(start);
            return false;
        };
        self.out.truncate(start + digits);
        self.put(if exponent < 0 { "e-" } else { "e+" });
        self.put(if exponent.abs() < 10 { "0" } else { "" });
        self.number(exponent.abs());
        true
    }

    /// Attributes, each after a space. In a group, a number follows `=`.
    pub fn attributes<'a>(&mut self, attributes: impl Iterator<Item = &'a Attribute>, is_in_group: bool) {
        for attribute in attributes {
            if self.is_full() {
                return;
            }
            match *attribute {
                Attribute::Known(kind, bytes) => {
                    self.word_after(kind.keyword_name());
                    if kind.has_number() {
                        let (open, close) = match kind {
                            _ if is_in_group => ("=", ""),
                            AttributeKind::ALIGNMENT => (" ", ""),
                            _ => ("(", ")"),
                        };
                        self.put(open);
                        self.number(bytes);
                        self.put(close);
                    }
                }
                Attribute::Text { ref key, ref value } => {
                    self.put(" ");
                    self.quoted(key);
                    if !value.is_empty() {
                        self.put("=");
                        self.quoted(value);
                    }
                }
            }
        }
    }
}

fn brackets(ty: &Type) -> (&'static str, &'static str) {
    if let Type::Vector { .. } = ty { ("<", ">") } else { ("[", "]") }
}
