//! Notes what the checksums of a record cover. They are verified once its whole part or file has been read.

use std::ops::Range;

use dxschema_codec::{Adler32, Checksum as _, Crc32, Sum8, Sum32Be};
use dxschema_codegen::ir::{self, Codec, Covered};
use dxschema_runtime::support::{Checksum, Slot, Sum, path_to};

use super::{Walk, Whole};
use crate::evaluate::{Datum, Scope};
use crate::node::{Instance, Node};

/// Where a field was found.
#[derive(Clone, Default)]
pub(super) struct Stored {
    /// What it takes among its neighbours.
    pub in_place: Range<usize>,
    /// Its content with its prefixes, wherever that is. It is empty if the field is not stored.
    pub content: Range<usize>,
    pub is_big_endian: bool,
}

impl Walk {
    pub(super) fn note_checksums(&mut self, whole: &mut Whole<'_>, instance: &Instance, stored: &[Stored]) {
        let (fields, scope) = (&instance.record().fields, Scope::of(instance));
        for (position, (field, own)) in fields.iter().zip(stored).enumerate() {
            let Some(checksum) = field.checksum.as_ref().filter(|_| !own.content.is_empty()) else { continue };
            let as_stored = Sum::Known(scope.field(position).integer().unwrap_or(0) as u64);
            let sum = match &checksum.sum {
                ir::Sum::Crc32 => Sum::Of(Crc32::of),
                ir::Sum::Adler32 => Sum::Of(Adler32::of),
                ir::Sum::Sum8 => Sum::Of(Sum8::of),
                ir::Sum::Sum32Be => Sum::Of(Sum32Be::of),
                ir::Sum::Copied => Sum::Copied,
                ir::Sum::Own(path) => {
                    self.skipped.insert(path);
                    as_stored
                }
            };
            let (over, sum) = match checksum.over {
                Covered::File => (0..usize::MAX, sum),
                Covered::Stored { first, last, is_behind, skipped, size } => {
                    let all = match is_behind {
                        true => stored[first].content.clone(),
                        false => stored[first].in_place.start..stored[last].in_place.end,
                    };
                    let start = all.end.min(all.start + skipped);
                    (start..all.end.min(start.saturating_add(size.unwrap_or(usize::MAX))), sum)
                }
                Covered::Content(content) => {
                    let is_unread =
                        fields[content].packing.as_ref().is_some_and(|it| matches!(it.codec, Codec::Own(..)));
                    match (scope.field(content), sum) {
                        (Datum::Text(text), Sum::Of(sum)) if !is_unread => (0..0, Sum::Known(sum(text))),
                        (Datum::Node(Node::Bytes(bytes)), Sum::Of(sum)) if !is_unread => (0..0, Sum::Known(sum(bytes))),
                        _ => (0..0, as_stored),
                    }
                }
            };
            let slot = Slot::new(0, own.content.start, own.content.len() as u8, own.is_big_endian);
            whole
                .checksums
                .push((path_to(&self.path[whole.path..], &field.declared.rust), Checksum { slot, over, sum }));
        }
    }
}
