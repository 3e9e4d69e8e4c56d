//! The header, and the parts in their places.

use dxschema_runtime::container::{ContainerHeader, PartHeader, PartType};
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Record, Tag};

use super::body::Refusal;
use super::keys::Keys;
use super::part::Part;
use super::warnings::Warnings;
use crate::Schemas;
use crate::yaml::Converted;
use crate::yaml::limits::{self, MAX_CONTAINER_SIZE};
use crate::yaml::mistake::{Mistake, Result};
use crate::yaml::node::Node;
use crate::yaml::writer::{self, Item, Style};

const HEADER_SIZE: u64 = 32;
const OFFSET_SIZE: u64 = 4;
const PART_HEADER_SIZE: u64 = 8;
/// The digest covers all that follows it.
const DIGEST_END: usize = 20;

#[derive(Default)]
struct Document<'a> {
    /// Its `part_count` is the one stated, which decides only how much room is left for offsets.
    header: ContainerHeader,
    file_size: Option<u32>,
    offsets: Option<Vec<u32>>,
    parts: Vec<Part<'a>>,
}

impl Document<'_> {
    fn keys(&mut self, keys: &mut Keys<'_>) -> Result<()> {
        keys.mapping("Header", |keys| {
            keys.required("Hash", &mut self.header.digest)?;
            keys.mapping("Version", |keys| {
                keys.required("Major", &mut self.header.major_version)?;
                keys.required("Minor", &mut self.header.minor_version)
            })?;
            keys.optional("FileSize", &mut self.file_size)?;
            keys.required("PartCount", &mut self.header.part_count)?;
            keys.optional("PartOffsets", &mut self.offsets)
        })?;
        keys.mappings("Parts", &mut self.parts, |keys, part| part.keys(keys))
    }

    /// The offset of each part and the size of the file, stated or computed.
    fn arrange(&self) -> Result<(Vec<u32>, u32), Refusal> {
        if let Some(stated) = self.offsets.as_ref().filter(|stated| stated.len() != self.parts.len()) {
            let reason =
                format!("the number of offsets is {}, but that of parts is {}", stated.len(), self.parts.len());
            return Err(Refusal::new("Header.PartOffsets", reason));
        }
        if self.parts.len() > Container::MAX_PARTS {
            return Err(Refusal::new("Parts", format!("there are more than the limit of {}", Container::MAX_PARTS)));
        }
        let too_large = |path: String| Refusal::new(path, limits::too_large());
        let (mut offsets, mut end) = (Vec::new(), HEADER_SIZE + OFFSET_SIZE * u64::from(self.header.part_count));
        for (index, part) in self.parts.iter().enumerate() {
            let offset = self.offsets.as_ref().map_or(end, |stated| stated[index].into());
            if offset < end {
                let reason =
                    format!("part {} cannot start at {offset}: what comes before it ends at {end}", part.tag());
                return Err(Refusal::new(format!("Header.PartOffsets[{index}]"), reason));
            }
            end = offset + PART_HEADER_SIZE + u64::from(part.size);
            if end > MAX_CONTAINER_SIZE {
                return Err(too_large(format!("Parts[{index}].Size")));
            }
            offsets.push(offset as u32);
        }
        match self.file_size.map_or(end, u64::from) {
            size if size < end => {
                Err(Refusal::new("Header.FileSize", format!("the file size is too small: the parts end at {end}")))
            }
            size if size > MAX_CONTAINER_SIZE => Err(too_large("Header.FileSize".to_owned())),
            size => Ok((offsets, size as u32)),
        }
    }

    fn encode(&self, sign: bool, warnings: &mut Warnings) -> Result<Vec<u8>, Refusal> {
        let (offsets, file_size) = self.arrange()?;
        let mut header = self.header.clone();
        (header.file_size, header.part_count) = (file_size, self.parts.len() as u32);
        if header.part_count != self.header.part_count {
            warnings.add(format_args!(
                "PartCount is {}, but the number of parts is {}",
                self.header.part_count, header.part_count
            ));
        }
        let mut file = header.encode()?;
        file.extend(offsets.iter().flat_map(|offset| offset.to_le_bytes()));
        let fill_to = |file: &mut Vec<u8>, size: usize| file.resize(size.max(file.len()), 0);
        for (part, offset) in self.parts.iter().zip(offsets) {
            let (mut part_header, size) = (PartHeader::default(), part.size as usize);
            (part_header.tag, part_header.size) = (part.tag(), part.size);
            fill_to(&mut file, offset as usize);
            file.extend(part_header.encode()?);
            let end = file.len() + size;
            // As in yaml2obj, content that is too long pushes what follows along, to make a damaged file for a test.
            file.extend_from_slice(&part.data);
            fill_to(&mut file, end);
            if part.data.len() > size {
                warnings.add(format_args!(
                    "part {}: its content takes {} bytes, but its Size is {size}",
                    part.tag(),
                    part.data.len()
                ));
            }
        }
        fill_to(&mut file, file_size as usize);
        let covered = &file[DIGEST_END..file_size as usize];
        if let Some(digest) = sign.then(|| DigestKind::Retail.digest(covered)).flatten() {
            file[DIGEST_END - digest.len()..DIGEST_END].copy_from_slice(&digest);
        } else if DigestKind::of(header.digest, covered) == DigestKind::Wrong {
            warnings.add("the Hash given is not the digest of the container; --sign computes it");
        }
        Ok(file)
    }
}

pub fn build(root: &Node, sign: bool) -> Result<Converted<Vec<u8>>> {
    let (mut document, mut warnings) = (Document::default(), Warnings::default());
    Keys::read(root, &mut warnings, |keys| document.keys(keys))?;
    let output = document.encode(sign, &mut warnings);
    let output = output.map_err(|refusal| Mistake::new(root.place_of(&refusal.path), refusal.reason))?;
    let place_of = |at: usize| (!document.parts[at].data.is_empty()).then(|| root.place_of(&format!("Parts[{at}]")));
    limits::check_parts(&output, &Schemas::default(), place_of)?;
    Ok(Converted::new(output, warnings.list))
}

pub fn describe(file: &[u8]) -> dxschema_runtime::Result<Converted<String>> {
    let mut warnings = Warnings::default();
    let completed = completed(file);
    let container = Container::parse(completed.as_deref().unwrap_or(file))?;
    let mut document = Document {
        header: ContainerHeader::decode(file)?,
        file_size: Some(container.header().file_size),
        offsets: Some(container.parts().map(|part| part.offset() as u32).collect()),
        parts: container.parts().map(Part::new).collect(),
    };
    if completed.is_some() {
        warnings.add(format_args!("the file has {} bytes, fewer than its header states", file.len()));
    }
    if document.arrange().is_err() {
        warnings.add("LLVM needs the parts in the order of their offsets, so PartOffsets is left out");
        document.offsets = None;
    }
    let mut output = format!("--- {}\n", super::TAG);
    writer::write(&mut output, Style::Llvm, &Item::Mapping(Keys::write(&mut warnings, |keys| document.keys(keys))));
    output.push_str("...\n");
    warn_about_losses(container, &document, &mut warnings);
    Ok(Converted::new(output, warnings.list))
}

/// A file that holds all its parts but is shorter than its stated size, as yaml2obj writes it, filled up with zeros.
fn completed(file: &[u8]) -> Option<Vec<u8>> {
    let size = ContainerHeader::decode(file).ok()?.file_size as usize;
    let is_short = Container::has_magic(file) && file.len() < size && size as u64 <= MAX_CONTAINER_SIZE;
    let mut whole = is_short.then(|| vec![0; size])?;
    whole[..file.len()].copy_from_slice(file);
    let has_all_parts = Container::parse(&whole).ok()?.parts().all(|part| part.end() <= file.len());
    has_all_parts.then_some(whole)
}

/// Compares the container with what will be built from the document.
fn warn_about_losses(container: Container<'_>, document: &Document<'_>, warnings: &mut Warnings) {
    let is_zero = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    let is_kept =
        |part: &&Part<'_>| part.source.and_then(|raw| raw.data().strip_prefix(&part.data[..])).is_some_and(is_zero);
    let (mut zeroed, mut changed) = (Vec::new(), Vec::new());
    for part in document.parts.iter().filter(|part| !is_kept(part) && !part.has_warning) {
        let is_known =
            PartType::values().iter().any(|&known| Tag::from(known) == part.tag() && known.llvm_name().is_some());
        if is_known { &mut changed } else { &mut zeroed }.push(part.tag().to_string());
    }
    if !zeroed.is_empty() {
        warnings.add(format_args!(
            "LLVM 22 has no keys for the data of {}, which will come back as zeros",
            zeroed.join(", ")
        ));
    }
    if !changed.is_empty() {
        warnings.add(format_args!(
            "LLVM's form does not keep the layout, padding or reserved bits of {}",
            changed.join(", ")
        ));
    }
    let whole = ContainerBuf::from(container);
    let keeps_gaps = whole.parts.iter().all(|part| is_zero(&part.gap)) && is_zero(&whole.slack);
    if !keeps_gaps || !whole.trailing.is_empty() {
        warnings.add("LLVM's form does not keep the bytes between and after the parts");
    }
    let is_same = keeps_gaps && document.offsets.is_some() && document.parts.iter().all(|part| is_kept(&part));
    if !is_same && matches!(container.digest_kind(), DigestKind::Retail | DigestKind::Debug) {
        warnings
            .add("the Hash will not be the digest of what is built from this; `from-yaml --sign` computes a new one");
    }
}
