//! Gives an edited listing back the bits that FXC's spelling drops.

use std::collections::{BTreeSet, HashMap};

use dxschema_runtime::Version;

use super::ParseError;
use super::cursor::{Cursor, Result};
use super::number::{Literals, Style};
use super::parse::Line;
use super::print::Printer;
use crate::binary::encode;
use crate::generated::opcodes::Operation;
use crate::generated::registers::RegisterFile;
use crate::model::{Instruction, Program};

/// What separates the numbers of a line from the rest.
const SEPARATORS: [char; 9] = ['(', ')', '{', '}', ',', ' ', '\t', '\r', '\n'];

/// What a line says, whatever its case and spacing: its text as we print it, and how it spells its floats.
type Wording = (String, Vec<String>);

/// An instruction of the original.
struct Old<'a> {
    instruction: &'a Instruction,
    words: Vec<u32>,
    /// Its floats as an exact listing has them, and then in each way that another may round them.
    floats: Vec<Vec<String>>,
    /// The number of its wording in FXC's listing, if that can be assembled.
    wording: Option<usize>,
    is_still_there: bool,
}

/// Fills `program` with the instructions of `lines`, which are those of `original` after an edit.
pub(super) fn restore(text: &str, lines: Vec<Line>, original: &Program, program: &mut Program) -> Result<()> {
    if program.reserved == 0 {
        program.reserved = original.reserved;
    }
    if program.trailing.is_empty() {
        program.trailing.clone_from(&original.trailing);
    }
    let mut matcher = Matcher::new(original);
    let wordings: Vec<Option<usize>> = lines.iter().map(|line| matcher.wording_of(text, line)).collect();
    let matches = matcher.pair(&wordings);
    let pool = matcher.pool(&wordings, &matches);
    for (line, old) in lines.into_iter().zip(matches) {
        program.instructions.push(match old {
            _ if line.has_words => line.instruction,
            Some(old) if program.shader_model == original.shader_model => matcher.old[old].instruction.clone(),
            Some(old) => respell(text, line, &matcher.old[old].floats[0], program.shader_model)?,
            None => {
                let floats = pool.exact(text, &line)?;
                respell(text, line, &floats, program.shader_model)?
            }
        });
    }
    Ok(())
}

struct Matcher<'a> {
    shader_model: Version,
    old: Vec<Old<'a>>,
    numbers: HashMap<Wording, usize>,
    /// For each wording, the old instructions that it stands for.
    owners: Vec<Vec<usize>>,
    /// For each wording, the one that FXC's listing has in its place. Only that of an exact line differs.
    usual: Vec<usize>,
}

impl<'a> Matcher<'a> {
    fn new(original: &'a Program) -> Self {
        let (shader_model, (old, numbers, owners, usual)) = (original.shader_model, Default::default());
        let mut matcher = Self { shader_model, old, numbers, owners, usual };
        original.instructions.iter().for_each(|instruction| matcher.add(instruction));
        matcher
    }

    fn add(&mut self, instruction: &'a Instruction) {
        let (model, index) = (self.shader_model, self.old.len());
        let [exact, rounded] = [Style::Exact, Style::Fxc].map(|style| Printer::line(instruction, model, style));
        let other = Printer::line(&as_others_list_it(instruction), model, Style::Fxc);
        let wording = |text: &str| Cursor::new(text).line(model).ok().map(|line| wording(text, &line, model));
        let usual = wording(&rounded).map(|wording| self.number(wording, index));
        if let Some((usual, wording)) =
            usual.filter(|_| other != rounded).and_then(|usual| Some((usual, wording(&other)?)))
        {
            self.numbers.entry(wording).or_insert(usual);
        }
        if let Some(wording) = (exact != rounded).then(|| wording(&exact)).flatten() {
            let number = self.number(wording, index);
            self.usual[number] = usual.unwrap_or(number);
        }
        let floats = [exact, rounded, other].iter().map(|text| floats(text).map(str::to_owned).collect()).collect();
        let words = encode(instruction, model).unwrap_or_default();
        self.old.push(Old { instruction, words, floats, wording: usual, is_still_there: false });
    }

    fn number(&mut self, wording: Wording, owner: usize) -> usize {
        let number = *self.numbers.entry(wording).or_insert(self.owners.len());
        if number == self.owners.len() {
            self.owners.push(Vec::new());
            self.usual.push(number);
        }
        self.owners[number].push(owner);
        number
    }

    fn wording_of(&self, text: &str, line: &Line) -> Option<usize> {
        self.numbers.get(&wording(text, line, self.shader_model)).copied()
    }

    /// For each line, the old instruction that it still is.
    fn pair(&mut self, wordings: &[Option<usize>]) -> Vec<Option<usize>> {
        let mut users = vec![Vec::new(); self.owners.len()];
        wordings
            .iter()
            .enumerate()
            .filter_map(|(at, own)| Some((at, (*own)?)))
            .for_each(|(at, own)| users[own].push(at));
        let usual: Vec<Option<usize>> = wordings.iter().map(|own| own.map(|own| self.usual[own])).collect();
        let mut matches = vec![None; wordings.len()];
        // Exact lines come first, since they leave fewer instructions for the rounded ones to mean.
        let (exact, rounded): (Vec<usize>, Vec<usize>) = (0..users.len()).partition(|&own| self.usual[own] != own);
        for wording in exact.into_iter().chain(rounded) {
            let owners: Vec<usize> =
                self.owners[wording].iter().copied().filter(|&old| !self.old[old].is_still_there).collect();
            for (line, old) in self.choose(&owners, &users[wording], &usual) {
                (matches[line], self.old[old].is_still_there) = (Some(old), true);
            }
        }
        matches
    }

    /// Pairs lines with old instructions that read the same. Where their bits differ, the lines around them decide.
    fn choose(&self, owners: &[usize], lines: &[usize], wordings: &[Option<usize>]) -> Vec<(usize, usize)> {
        let in_order = || lines.iter().copied().zip(owners.iter().copied());
        let is_same = |one: usize, other: usize| self.old[one].words == self.old[other].words;
        if lines.len() <= owners.len() && owners.iter().all(|&old| is_same(old, owners[0])) {
            return in_order().collect();
        }
        let around_line = |at: usize| [at.wrapping_sub(1), at + 1].map(|at| wordings.get(at).copied());
        let around_old = |at: usize| [at.wrapping_sub(1), at + 1].map(|at| self.old.get(at).map(|old| old.wording));
        let is_in_place = |&(line, old): &(usize, usize)| around_line(line) == around_old(old);
        let mut by_neighbours: HashMap<_, Option<usize>> = HashMap::new();
        for &old in owners {
            let only = by_neighbours.entry(around_old(old)).or_insert(Some(old));
            *only = only.filter(|&first| is_same(first, old));
        }
        let choose = |(position, &line): (usize, &usize)| {
            let counterpart = owners.get(position).filter(|_| lines.len() == owners.len()).map(|&old| (line, old));
            let found = by_neighbours.get(&around_line(line)).copied().flatten().map(|old| (line, old));
            let keeps_a_neighbour =
                |&(line, old): &(usize, usize)| (0..2).any(|side| around_line(line)[side] == around_old(old)[side]);
            counterpart.filter(is_in_place).or(found).or(counterpart.filter(keeps_a_neighbour))
        };
        lines.iter().enumerate().filter_map(choose).collect()
    }

    /// The numbers of the instructions that a changed line may have come from: those that are gone, or were copied.
    fn pool(&self, wordings: &[Option<usize>], matches: &[Option<usize>]) -> Pool<'_> {
        let copied: BTreeSet<usize> =
            wordings.iter().zip(matches).filter_map(|(own, old)| own.filter(|_| old.is_none())).collect();
        let mut pool = Pool::default();
        for old in
            self.old.iter().filter(|old| !old.is_still_there || old.wording.is_some_and(|own| copied.contains(&own)))
        {
            for spelled in &old.floats {
                pool.lines.entry(spelled).or_default().insert(&old.floats[0]);
                for (spelled, exact) in spelled.iter().zip(&old.floats[0]) {
                    pool.numbers.entry(spelled).or_default().insert(exact);
                }
            }
        }
        pool
    }
}

/// What rounded numbers stood for.
#[derive(Default)]
struct Pool<'a> {
    /// By all the numbers of a line.
    lines: HashMap<&'a [String], BTreeSet<&'a [String]>>,
    numbers: HashMap<&'a str, BTreeSet<&'a str>>,
}

impl Pool<'_> {
    /// The exact spelling of each float in a line.
    fn exact(&self, text: &str, line: &Line) -> Result<Vec<String>> {
        let spelled: Vec<String> = floats(&text[line.span.clone()]).map(str::to_owned).collect();
        if let Some(only) = self.lines.get(&spelled[..]).filter(|all| all.len() == 1).and_then(BTreeSet::first) {
            return Ok(only.to_vec());
        }
        let exact = |spelled: String| {
            let choices = self.numbers.get(&spelled[..]).into_iter().flatten();
            match choices.take(2).collect::<Vec<_>>()[..] {
                [] => Ok(spelled),
                [only] => Ok((*only).to_owned()),
                [one, other, ..] => {
                    let message =
                        format!("`{spelled}` is rounded, and may stand for the shader's {one} or its {other}");
                    let help = "spell the number in another way, or edit the listing of `disassemble --exact`";
                    Err(ParseError::new(line.span.clone(), message).with_help(help.to_owned()))
                }
            }
        };
        spelled.into_iter().map(exact).collect()
    }
}

fn wording(text: &str, line: &Line, shader_model: Version) -> Wording {
    let floats = floats(&text[line.span.clone()]).map(str::to_ascii_lowercase).collect();
    (Printer::line(&line.instruction, shader_model, Style::Exact), floats)
}

/// The words of a line that are not whole decimal numbers, but numbers.
fn floats(line: &str) -> impl Iterator<Item = &str> {
    line.split(SEPARATORS).filter(|word| is_float(word))
}

fn is_float(word: &str) -> bool {
    let digits = word.trim_start_matches('-');
    digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.contains(['.', 'e', 'x'])
        && !digits.contains(']')
}

/// The line's instruction, with other spellings for its floats.
fn respell(text: &str, line: Line, exact: &[String], shader_model: Version) -> Result<Instruction> {
    let text = &text[line.span.clone()];
    if floats(text).eq(exact) {
        return Ok(line.instruction);
    }
    let (mut respelled, mut exact) = (String::new(), exact.iter());
    for piece in text.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        respelled += is_float(word).then(|| exact.next()).flatten().map_or(word, String::as_str);
        respelled += &piece[word.len()..];
    }
    let parsed = Cursor::new(&respelled).line(shader_model);
    parsed.map(|own| own.instruction).map_err(|error| ParseError::new(line.span, error.message()))
}

/// We round a float that lies halfway to the even digit, but FXC on Windows rounds it away from zero. And before
/// version 10 it left out the interpolation of a generated input.
fn as_others_list_it(instruction: &Instruction) -> Instruction {
    let has_floats = Literals::of(instruction.opcode()) != Literals::Integers;
    let nudge = |bits: &mut u32| {
        // From 8 up, six decimals tell all floats apart.
        let size = f64::from(f32::from_bits(*bits)).abs();
        *bits += u32::from(has_floats && size < 8.0 && (size * 1e6).fract() == 0.5);
    };
    let mut nudged = instruction.clone();
    nudged.visit_operands_mut(|operand| {
        operand.literal.iter_mut().filter(|_| operand.file == RegisterFile::LITERAL).for_each(nudge);
    });
    match &mut nudged.operation {
        Operation::DclImmediateConstantBuffer { constants } => constants.iter_mut().for_each(nudge),
        Operation::DclInputPsSgv { interpolation, .. } => interpolation.0 = 0,
        _ => {}
    }
    nudged
}
