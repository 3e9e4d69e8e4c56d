//! The keys that LLVM gained after version 22. They are read, and never written.
//!
//! Their documents state every size and count, which a model would compute, so the bytes are put together here.

use std::num::NonZeroU64;

use dxschema_runtime::Name;
use dxschema_runtime::container::PartType;
use dxschema_runtime::debug_info::{CompilerVersionFlags, Compression, SourceSectionKind};

use super::keys::Keys;
use crate::yaml::mistake::Result;
use crate::yaml::node::Node;

/// Reads the value under a key into the data of a part, whose size is stated.
type Read = fn(&mut Keys<'_>, &'static str, usize) -> Result<Vec<u8>>;

pub const PARTS: [(&str, PartType, Read); 4] = [
    ("DebugName", PartType::ILDN, |keys, key, _| under(keys, key, debug_name)),
    ("CompilerVersion", PartType::VERS, |keys, key, _| under(keys, key, compiler_version)),
    ("SourceInfo", PartType::SRCI, |keys, key, size| {
        let mut read = |deflate| under(keys, key, |keys| source_info(keys, deflate));
        let data = read(deflate_quickly)?;
        if data.len() > size { read(deflate_tightly) } else { Ok(data) }
    }),
    ("PrivateData", PartType::PRIV, |keys, key, _| {
        let mut data = Vec::new();
        keys.required(key, &mut data).map(|()| data)
    }),
];

const SECTION_KINDS: [(&str, SourceSectionKind); 3] = [
    ("SourceNames", SourceSectionKind::NAMES),
    ("SourceContents", SourceSectionKind::CONTENTS),
    ("Args", SourceSectionKind::ARGUMENTS),
];
const COMPRESSIONS: [(&str, Compression); 2] = [("None", Compression::NONE), ("Zlib", Compression::ZLIB)];

type Deflate = fn(&[u8]) -> Vec<u8>;

fn deflate_quickly(plain: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(plain, 9)
}

/// Documents state the size that zlib needs. Zopfli needs no more, but is too slow for all but small sources.
fn deflate_tightly(plain: &[u8]) -> Vec<u8> {
    const LARGEST: usize = 1 << 20;
    let (options, mut tight) = (zopfli::Options { iteration_count: NonZeroU64::MIN, ..Default::default() }, Vec::new());
    let is_tight = plain.len() <= LARGEST && zopfli::compress(options, zopfli::Format::Zlib, plain, &mut tight).is_ok();
    if is_tight { tight } else { deflate_quickly(plain) }
}

/// Bytes made of the numbers that a mapping states, or else of those that are computed for it.
#[derive(Default)]
struct Numbers(Vec<u8>);

impl Numbers {
    fn half(mut self, keys: &mut Keys<'_>, key: &'static str, computed: usize) -> Result<Self> {
        let mut number = computed as u16;
        keys.defaulted(key, &mut number)?;
        if let Some(node) = keys.node().filter(|_| computed > u16::MAX.into()) {
            return Err(node.mistake(format!("{key} would be {computed}, which does not fit in 16 bits")));
        }
        self.0.extend(number.to_le_bytes());
        Ok(self)
    }

    fn word(mut self, keys: &mut Keys<'_>, key: &'static str, computed: usize) -> Result<Self> {
        let mut number = computed as u32;
        keys.defaulted(key, &mut number)?;
        self.0.extend(number.to_le_bytes());
        Ok(self)
    }

    /// A size that is computed in any case if it covers compressed data, because each deflater gives another.
    fn size(self, keys: &mut Keys<'_>, key: &'static str, computed: usize, is_compressed: bool) -> Result<Self> {
        let stated = Self::default().word(keys, key, computed)?;
        Ok(if is_compressed { self.then(&(computed as u32).to_le_bytes()) } else { self.then(&stated.0) })
    }

    fn then(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    fn aligned(mut self) -> Vec<u8> {
        self.0.resize(aligned(self.0.len()), 0);
        self.0
    }
}

fn aligned(size: usize) -> usize {
    size.next_multiple_of(4)
}

/// Reads the mapping under `key`. One that is left out counts as empty.
fn under<T>(keys: &mut Keys<'_>, key: &'static str, read: impl FnOnce(&mut Keys<'_>) -> Result<T>) -> Result<T> {
    let node = keys.value_or_null(key);
    Keys::read(&node, keys.warnings, read)
}

/// Reads each mapping in the list under `key`.
fn each<T>(keys: &mut Keys<'_>, key: &'static str, mut read: impl FnMut(&mut Keys<'_>) -> Result<T>) -> Result<Vec<T>> {
    keys.value_or_null(key).list()?.iter().map(|node| Keys::read(node, keys.warnings, &mut read)).collect()
}

/// The text under `key`, with a NUL.
fn string(keys: &mut Keys<'_>, key: &'static str) -> Result<Vec<u8>> {
    let mut text = Name::default();
    keys.defaulted(key, &mut text)?;
    text.0.push(0);
    Ok(text.0)
}

fn choice<T: Copy>(keys: &mut Keys<'_>, key: &'static str, choices: &[(&str, T)], default: T) -> Result<T> {
    let node = keys.value_or_null(key);
    match choices.iter().find(|(name, _)| node.scalar() == Some(name)) {
        Some(&(_, value)) => Ok(value),
        None if node.is_null() => Ok(default),
        None => Err(node.unknown_name(&choices.iter().map(|(name, _)| *name).collect::<Vec<_>>())),
    }
}

fn debug_name(keys: &mut Keys<'_>) -> Result<Vec<u8>> {
    let (mut name, mut stated) = (Name::default(), None::<u16>);
    keys.defaulted("DebugName", &mut name)?;
    keys.optional("NameLength", &mut stated)?;
    name.0.truncate(stated.map_or(usize::MAX, usize::from));
    Ok(Numbers::default().half(keys, "Flags", 0)?.half(keys, "NameLength", name.len())?.then(&name.0).then(&[0]).0)
}

fn compiler_version(keys: &mut Keys<'_>) -> Result<Vec<u8>> {
    let mut flags = CompilerVersionFlags::empty();
    for (key, flag) in [("IsDebugBuild", CompilerVersionFlags::DEBUG), ("IsValidated", CompilerVersionFlags::INTERNAL)]
    {
        let mut is_set = false;
        keys.defaulted(key, &mut is_set)?;
        flags.set(flag, is_set);
    }
    let strings = [string(keys, "CommitSha")?, string(keys, "CustomVersionString")?].concat();
    let header = Numbers::default().half(keys, "Major", 0)?.half(keys, "Minor", 0)?.then(&flags.0.to_le_bytes());
    Ok(header.word(keys, "CommitCount", 0)?.word(keys, "ContentSizeInBytes", strings.len())?.then(&strings).0)
}

fn source_info(keys: &mut Keys<'_>, deflate: Deflate) -> Result<Vec<u8>> {
    let mut text_sizes = Vec::new();
    let contents =
        section(keys, "Contents", SourceSectionKind::CONTENTS, |keys| contents(keys, &mut text_sizes, deflate))?;
    let names = section(keys, "Names", SourceSectionKind::NAMES, |keys| names(keys, &text_sizes))?;
    let sections = [names, contents, section(keys, "Args", SourceSectionKind::ARGUMENTS, arguments)?];
    let (count, sections) = (sections.len(), sections.concat());
    let is_compressed = is_compressed(keys.node().and_then(|node| node.get("Contents")));
    under(keys, "Header", |keys| {
        let header = Numbers::default().size(keys, "AlignedSizeInBytes", 8 + sections.len(), is_compressed)?;
        Ok(header.half(keys, "Flags", 0)?.half(keys, "SectionCount", count)?.then(&sections).0)
    })
}

fn section(
    keys: &mut Keys<'_>,
    key: &'static str,
    kind: SourceSectionKind,
    read: impl FnOnce(&mut Keys<'_>) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    under(keys, key, |keys| {
        let content = read(keys)?;
        let is_compressed = is_compressed(keys.node());
        under(keys, "SectionHeader", |keys| {
            let header =
                Numbers::default().size(keys, "AlignedSizeInBytes", aligned(8 + content.len()), is_compressed)?;
            let kind = choice(keys, "Type", &SECTION_KINDS, kind)?;
            Ok(header.half(keys, "Flags", 0)?.then(&kind.0.to_le_bytes()).then(&content).aligned())
        })
    })
}

/// Whether the value under `key` asks for zlib data.
pub fn is_compressed_under(keys: &Keys<'_>, key: &str) -> bool {
    is_compressed(keys.node().and_then(|part| part.get(key)?.get("Contents")))
}

fn is_compressed(section: Option<&Node>) -> bool {
    section.and_then(|section| section.get("Header")?.get("Type")?.scalar()) == Some("Zlib")
}

fn names(keys: &mut Keys<'_>, text_sizes: &[usize]) -> Result<Vec<u8>> {
    let mut text_sizes = text_sizes.iter().copied();
    let entries = each(keys, "Entries", |keys| {
        let name = string(keys, "FileName")?;
        let entry =
            Numbers::default().word(keys, "AlignedSizeInBytes", aligned(16 + name.len()))?.word(keys, "Flags", 0)?;
        let entry = entry.word(keys, "NameSizeInBytes", name.len())?;
        Ok(entry.word(keys, "ContentSizeInBytes", text_sizes.next().unwrap_or(1))?.then(&name).aligned())
    })?;
    let (count, entries) = (entries.len(), entries.concat());
    under(keys, "Header", |keys| {
        let header = Numbers::default().word(keys, "Flags", 0)?.word(keys, "Count", count)?;
        Ok(header.half(keys, "EntriesSizeInBytes", entries.len())?.then(&entries).0)
    })
}

fn contents(keys: &mut Keys<'_>, text_sizes: &mut Vec<usize>, deflate: Deflate) -> Result<Vec<u8>> {
    let entries = each(keys, "Entries", |keys| {
        let text = string(keys, "FileContent")?;
        text_sizes.push(text.len());
        let entry =
            Numbers::default().word(keys, "AlignedSizeInBytes", aligned(12 + text.len()))?.word(keys, "Flags", 0)?;
        Ok(entry.word(keys, "ContentSizeInBytes", text.len())?.then(&text).aligned())
    })?;
    let (count, plain) = (entries.len(), entries.concat());
    under(keys, "Header", |keys| {
        let compression = choice(keys, "Type", &COMPRESSIONS, Compression::NONE)?;
        let is_compressed = compression == Compression::ZLIB;
        let compressed = is_compressed.then(|| deflate(&plain));
        let stored = compressed.as_ref().unwrap_or(&plain);
        let header = Numbers::default().size(keys, "AlignedSizeInBytes", aligned(20 + stored.len()), is_compressed)?;
        let header = header.half(keys, "Flags", 0)?.then(&compression.0.to_le_bytes());
        let header = header.size(keys, "EntriesSizeInBytes", stored.len(), is_compressed)?;
        Ok(header.word(keys, "UncompressedEntriesSizeInBytes", plain.len())?.word(keys, "Count", count)?.then(stored).0)
    })
}

fn arguments(keys: &mut Keys<'_>) -> Result<Vec<u8>> {
    let pairs = each(keys, "Args", |keys| Ok([string(keys, "Arg")?, string(keys, "Value")?].concat()))?;
    let (count, pairs) = (pairs.len(), pairs.concat());
    under(keys, "Header", |keys| {
        let header = Numbers::default().word(keys, "Flags", 0)?.word(keys, "SizeInBytes", pairs.len())?;
        Ok(header.word(keys, "Count", count)?.then(&pairs).0)
    })
}
