//! Reading SPIR-V through the views of `formats/src/spirv.toml`, and through the same description in `binrw`.

use std::hint::black_box;
use std::io::Cursor;

use binrw::helpers::until_eof;
use binrw::io::TakeSeekExt;
use binrw::{BinRead, NullString, binread};
use dxschema::Record;
use dxschema_formats::spirv::{self, OperandsView};

use crate::measure::race;

const LIT: &[u8] = include_bytes!("../../../examples/formats/tests/lit.spv");
const HEADER_SIZE: usize = 20;

#[derive(BinRead)]
#[br(little, magic = 0x0723_0203_u32)]
struct Module {
    _version: u32,
    _generator: u32,
    bound: u32,
    _schema: u32,
    #[br(parse_with = until_eof)]
    instructions: Vec<Instruction>,
}

#[binread]
struct Instruction {
    opcode: u16,
    #[br(temp, assert(words > 0))]
    words: u16,
    #[br(args(opcode, usize::from(words - 1)), map_stream = |stream| stream.take_seek(u64::from(words - 1) * 4))]
    #[br(pad_size_to = (u64::from(words) - 1) * 4)]
    operands: Operands,
}

/// The reader is chosen by a `match`, because a derived enum tries its variants in turn and makes an error for each.
enum Operands {
    Name(Name),
    MemberName(MemberName),
    EntryPoint(EntryPoint),
    Capability(u32),
    Variable(Variable),
    Decorate(Decorate),
    Unknown(Vec<u8>),
}

impl BinRead for Operands {
    type Args<'a> = (u16, usize);

    fn read_options<R: binrw::io::Read + binrw::io::Seek>(
        reader: &mut R,
        endian: binrw::Endian,
        (opcode, words): (u16, usize),
    ) -> binrw::BinResult<Self> {
        Ok(match opcode {
            5 => Self::Name(<_>::read_options(reader, endian, ())?),
            6 => Self::MemberName(<_>::read_options(reader, endian, ())?),
            15 => Self::EntryPoint(<_>::read_options(reader, endian, ())?),
            17 => Self::Capability(<_>::read_options(reader, endian, ())?),
            59 => Self::Variable(<_>::read_options(reader, endian, ())?),
            71 => Self::Decorate(<_>::read_options(reader, endian, (words,))?),
            _ => Self::Unknown(<_>::read_options(reader, endian, binrw::VecArgs { count: words * 4, inner: () })?),
        })
    }
}

#[derive(BinRead)]
struct Name {
    target: u32,
    #[br(align_after = 4)]
    name: NullString,
}

#[derive(BinRead)]
struct MemberName {
    struct_type: u32,
    member: u32,
    #[br(align_after = 4)]
    name: NullString,
}

#[derive(BinRead)]
struct EntryPoint {
    model: u32,
    function: u32,
    #[br(align_after = 4)]
    name: NullString,
    #[br(parse_with = until_eof)]
    interface: Vec<u32>,
}

#[derive(BinRead)]
struct Variable {
    pointer_type: u32,
    id: u32,
    storage_class: u32,
}

#[derive(BinRead)]
#[br(import(words: usize))]
struct Decorate {
    target: u32,
    decoration: u32,
    #[br(count = words.saturating_sub(2))]
    values: Vec<u32>,
}

/// The sum of every number that the description names, and of the lengths of its strings and unknown operands.
fn through_binrw(bytes: &[u8]) -> u32 {
    let module = Module::read(&mut Cursor::new(bytes)).unwrap();
    let operands = |operands: &Operands| match operands {
        Operands::Name(it) => it.target + it.name.len() as u32,
        Operands::MemberName(it) => it.struct_type + it.member + it.name.len() as u32,
        Operands::EntryPoint(it) => it.model + it.function + it.name.len() as u32 + it.interface.iter().sum::<u32>(),
        Operands::Capability(it) => *it,
        Operands::Variable(it) => it.pointer_type + it.id + it.storage_class,
        Operands::Decorate(it) => it.target + it.decoration + it.values.iter().sum::<u32>(),
        Operands::Unknown(it) => it.len() as u32,
    };
    module.bound + module.instructions.iter().map(|it| u32::from(it.opcode) + operands(&it.operands)).sum::<u32>()
}

/// The same sum.
fn through_views(bytes: &[u8]) -> dxschema::Result<u32> {
    let module = spirv::Module::view(bytes)?;
    let mut sum = module.bound;
    for instruction in module.instructions {
        let instruction = instruction?;
        sum += u32::from(instruction.opcode.0);
        sum += match instruction.operands {
            OperandsView::Name(it) => it.target + it.name.len() as u32,
            OperandsView::MemberName(it) => it.struct_type + it.member + it.name.len() as u32,
            OperandsView::EntryPoint(it) => {
                it.model.0 + it.function + it.name.len() as u32 + it.interface.iter().sum::<dxschema::Result<u32>>()?
            }
            OperandsView::Capability(it) => it,
            OperandsView::Variable(it) => it.pointer_type + it.id + it.storage_class,
            OperandsView::Decorate(it) => {
                it.target + it.decoration.0 + it.values.iter().sum::<dxschema::Result<u32>>()?
            }
            OperandsView::Unknown(it) => it.len() as u32,
            _ => 0,
        };
    }
    Ok(sum)
}

pub fn reading() {
    for (copies, runs) in [(1, 200), (200, 1)] {
        let bytes = [&LIT[..HEADER_SIZE], &LIT[HEADER_SIZE..].repeat(copies)].concat();
        assert_eq!(through_views(&bytes), Ok(through_binrw(&bytes)));
        let [views, models, binrw] = race(
            50,
            [
                &mut || (0..runs).for_each(|_| _ = black_box(through_views(black_box(&bytes)))),
                &mut || (0..runs).for_each(|_| _ = black_box(spirv::Module::decode(black_box(&bytes)))),
                &mut || (0..runs).for_each(|_| _ = black_box(through_binrw(black_box(&bytes)))),
            ],
        );
        let count = spirv::Module::view(&bytes).unwrap().instructions.len();
        let each = |seconds: f64| seconds * 1e9 / (count * runs) as f64;
        println!("SPIR-V of {} bytes, for each of its {count} instructions:", bytes.len());
        println!("  views {:.1} ns, binrw {:.1} ns: {:.1} times as fast", each(views), each(binrw), binrw / views);
        println!("  decoding, with the proof that nothing was lost, {:.1} ns", each(models));
    }
}
