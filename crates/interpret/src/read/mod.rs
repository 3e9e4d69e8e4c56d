//! Walks a schema and some bytes together, with the runtime's reader.

mod checksums;
mod contents;
mod lists;
mod records;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;

use dxschema_codegen::ir::Kind;
use dxschema_runtime::Error;
use dxschema_runtime::part::{Context, Layout, WrongChecksum};
use dxschema_runtime::support::{Checksum, Directory, MAX_DEPTH, Path, Pool, Reader, path_to};

use crate::node::Node;
use crate::tables::Tables;

/// The values that an input may unfold into: some at any size, and more for each byte, up to a total.
const FREE_VALUES: usize = 1 << 14;
const VALUES_PER_BYTE: usize = 256;
const MOST_VALUES: usize = 1 << 25;
/// A string or a run of bytes counts as one value for each so many bytes.
const BYTES_PER_VALUE: usize = 32;
/// How many records may lie within each other, whatever holds them.
const MAX_RECORDS: usize = 4 * MAX_DEPTH;
/// A longer value is cut off in a claim.
const LONGEST_VALUE: usize = 80;

/// The bytes that one field owns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// Where they are.
    pub bytes: Range<usize>,
    /// The path to the field, such as `chunks[2].kind`.
    pub field: String,
    /// What they mean, in a few words. It may be empty, and may quote names from the file as they are.
    pub value: String,
}

impl Claim {
    /// The claim of `field` on `bytes`.
    pub fn new(bytes: Range<usize>, field: String, value: impl Display) -> Self {
        Self { bytes, field, value: value.to_string() }
    }
}

/// Why reading stopped, and what it had by then.
pub struct Stop {
    pub error: Error,
    pub partial: Option<Node>,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self { error, partial: None }
    }
}

impl Stop {
    fn map(self, locate: impl FnOnce(Error) -> Error) -> Self {
        Self { error: locate(self.error), ..self }
    }
}

type Outcome<T = Node> = Result<T, Stop>;

pub struct Walk {
    tables: &'static Tables,
    /// How many more values may be made.
    budget: usize,
    /// The lists and offsets around this place.
    depth: usize,
    path: Path,
    pub claims: Option<Vec<Claim>>,
    pub skipped: BTreeSet<&'static str>,
    /// Whether some content was left in its stored form.
    pub has_unread_content: bool,
}

/// What the records of one part or file share.
struct Whole<'a> {
    /// Where it starts in the outermost one.
    start: usize,
    /// How much of the path leads to it.
    path: usize,
    pools: Vec<(&'static str, Pool)>,
    directory: Option<Directory<'a>>,
    checksums: Vec<(String, Checksum)>,
}

impl Whole<'_> {
    fn new(start: usize, path: usize) -> Self {
        Self { start, path, pools: Vec::new(), directory: None, checksums: Vec::new() }
    }
}

impl Walk {
    pub fn new(tables: &'static Tables, size: usize, has_claims: bool) -> Self {
        let budget = size.saturating_mul(VALUES_PER_BYTE).saturating_add(FREE_VALUES).min(MOST_VALUES);
        let (claims, skipped) = (has_claims.then(Vec::new), BTreeSet::new());
        Self { tables, budget, depth: 0, path: Path::new(), claims, skipped, has_unread_content: false }
    }

    pub fn root(&mut self, of: usize, bytes: &[u8], context: Option<Context>) -> Outcome {
        if u32::try_from(bytes.len()).is_err() {
            return Err(Error::limit("the file is larger than the limit of 4 GiB").into());
        }
        let in_part = |error| context.into_iter().fold(error, |error: Error, context| error.in_part(context.tag));
        self.whole(of, bytes, 0, context).map_err(|stop| stop.map(in_part))
    }

    /// Reads a part or a file whose `bytes` begin at `start`, and verifies its checksums.
    fn whole(&mut self, of: usize, bytes: &[u8], start: usize, context: Option<Context>) -> Outcome {
        let tag = context.map(|context| context.tag);
        let fill = match &self.tables.items.records[of].kind {
            Kind::File { fill, .. } => *fill,
            Kind::Part(part) => part.fills.iter().find(|(own, _)| Some(own.into()) == tag).map_or(0, |(_, fill)| *fill),
            _ => 0,
        };
        let params = context.map(|it| vec![Some(u32::from_le_bytes(it.tag.0).into()), it.program_kind.map(i128::from)]);
        let (whole, reader) = (&mut Whole::new(start, self.path.len()), &mut Reader::new(bytes, tag, fill));
        let mut node = self.record(whole, reader, of, params.unwrap_or_default())?;
        if let (Node::Record(instance), false) = (&mut node, whole.checksums.is_empty()) {
            let (fields, mut all): (Vec<String>, Vec<Checksum>) = whole.checksums.drain(..).unzip();
            all.iter_mut().for_each(|it| it.over = it.over.start.min(bytes.len())..it.over.end.min(bytes.len()));
            let mut layout = Layout::default();
            layout.checksums = WrongChecksum::find(bytes, &all, |index| &fields[index])?;
            instance.layout = Some(layout.into());
        }
        Ok(node)
    }

    /// Counts values and bytes. Offsets can share a target, so a small file could unfold without end.
    fn spend(&mut self, reader: Reader<'_>, values: usize, bytes: usize) -> Result<(), Error> {
        let too_much = || reader.locate(Error::limit("it unfolds into more values than the limit for its size"));
        self.budget = self.budget.checked_sub(values + bytes / BYTES_PER_VALUE).ok_or_else(too_much)?;
        Ok(())
    }

    /// Runs `read` for what is in the field `name`, or in an element of it. Lists and offsets are `deeper`.
    fn within<T>(
        &mut self,
        (name, element): (&'static str, Option<usize>),
        is_deeper: bool,
        read: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let outcome = if is_deeper && self.depth == MAX_DEPTH || self.path.len() == MAX_RECORDS {
            Err(Error::limit(format_args!("it nests deeper than the limit of {MAX_DEPTH}")).into())
        } else {
            self.path.push((name, element));
            self.depth += usize::from(is_deeper);
            let outcome = read(self);
            self.depth -= usize::from(is_deeper);
            self.path.pop();
            outcome
        };
        outcome.map_err(|stop| {
            stop.map(|error| element.map_or(error.clone().within(name), |at| error.within_element(name, at)))
        })
    }

    /// Notes that the field `name` owns `bytes`.
    fn claim(&mut self, whole: &Whole<'_>, bytes: Range<usize>, name: &str, value: impl Display) {
        let Some(claims) = self.claims.as_mut().filter(|_| !bytes.is_empty()) else { return };
        let (field, mut value) = (path_to(&self.path, name), value.to_string());
        if let Some((cut, _)) = value.char_indices().nth(LONGEST_VALUE) {
            value.replace_range(cut.., "…");
        }
        self.budget = self.budget.saturating_sub((field.len() + value.len()) / BYTES_PER_VALUE);
        claims.push(Claim { bytes: whole.start + bytes.start..whole.start + bytes.end, field, value });
    }
}
