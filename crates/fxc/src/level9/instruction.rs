//! One Direct3D 9 instruction.

use dxschema_runtime::components::ComponentMask;

use crate::binary::{Fault, Words, token};
use crate::generated::level9::{
    Level9Comparison, Level9Declaration, Level9File, Level9Opcode, Level9Operand, Level9Rasterizer, Level9Result,
    Level9Sampling, Level9Token,
};
use crate::text::{COMPONENTS, mask_letters, not_finite};

/// The significant digits of a constant.
const DIGITS: i32 = 9;

pub(super) fn line(first: &Level9Token, words: Words<'_>, is_vertex: bool) -> Result<String, Fault> {
    let (opcode, mut reader) = (first.opcode, Operands { words, is_vertex });
    let mut name = opcode.mnemonic().ok_or_else(|| Fault(format!("has the unknown opcode {}", opcode.0)))?.to_owned();
    if opcode.compares() {
        name += Level9Comparison(first.control).word().unwrap_or_default();
    } else if opcode == Level9Opcode::TEXLD {
        name += Level9Sampling(first.control).word().unwrap_or_default();
    } else if opcode == Level9Opcode::DCL {
        let Level9Declaration { usage, index, texture, .. } = reader.words.token()?;
        name += texture.word().or(usage.word().filter(|_| is_vertex)).unwrap_or_default();
        name.extend((is_vertex && index > 0).then(|| index.to_string()));
    }
    let mut operands = Vec::new();
    if opcode.has_result() {
        let word = reader.words.next()?;
        let Level9Result { mask, options, .. } = token(word);
        name.extend(options.iter().filter_map(|option| option.word()));
        let mut result = reader.register(&token(word))?;
        if mask != ComponentMask::all() {
            result.extend(['.'].into_iter().chain(mask_letters(mask)));
        }
        operands.push(result);
    }
    if first.is_predicated {
        name = format!("({}) {name}", reader.source()?);
    }
    while !reader.words.0.is_empty() {
        operands.push(match opcode {
            Level9Opcode::DEF => general(f32::from_bits(reader.words.next()?)),
            Level9Opcode::DEFI => reader.words.next()?.cast_signed().to_string(),
            Level9Opcode::DEFB => (reader.words.next()? != 0).to_string(),
            _ => reader.source()?,
        });
    }
    Ok(if operands.is_empty() { name } else { format!("{name} {}", operands.join(", ")) })
}

struct Operands<'a> {
    words: Words<'a>,
    is_vertex: bool,
}

impl Operands<'_> {
    /// It recurses no deeper than an instruction has words, which is 15.
    fn register(&mut self, operand: &Level9Operand) -> Result<String, Fault> {
        let file = Level9File(operand.file_high << 3 | operand.file_low);
        let prefix = match file {
            Level9File::RASTERIZER => Level9Rasterizer(operand.number).word(),
            _ => file.vertex_prefix().filter(|_| self.is_vertex).or(file.prefix()),
        };
        let mut name = prefix.ok_or_else(|| Fault::from("has an unknown register"))?.to_owned();
        name.extend((!file.is_single()).then(|| operand.number.to_string()));
        if operand.is_relative {
            name += &format!("[{}]", self.source()?);
        }
        Ok(name)
    }

    fn source(&mut self) -> Result<String, Fault> {
        let operand: Level9Operand = self.words.token()?;
        let letters = [0, 2, 4, 6].map(|shift| COMPONENTS[usize::from(operand.swizzle >> shift & 3)]);
        let swizzle = match letters {
            COMPONENTS => String::new(),
            [first, ..] if letters == [first; 4] => format!(".{first}"),
            _ => format!(".{}", String::from_iter(letters)),
        };
        let (before, after) =
            (operand.modifier.before().unwrap_or_default(), operand.modifier.after().unwrap_or_default());
        Ok(format!("{before}{}{after}{swizzle}", self.register(&operand)?))
    }
}

/// Microsoft's `%.9g`, which has three digits in an exponent.
fn general(value: f32) -> String {
    let value = f64::from(value);
    if let Some(word) = not_finite(value) {
        return word.trim_end_matches('0').to_owned();
    }
    let scientific = format!("{value:.*e}", DIGITS as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').expect("the format has an exponent");
    let exponent: i32 = exponent.parse().expect("an exponent is a number");
    let short = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_owned()
    };
    if (-4..DIGITS).contains(&exponent) {
        short(&format!("{value:.*}", (DIGITS - 1 - exponent) as usize))
    } else {
        format!("{}e{exponent:+04}", short(mantissa))
    }
}
