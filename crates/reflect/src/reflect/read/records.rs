//! Payloads, attributes and node records, found among the parameters of entry points and of DXIL operations.

use std::collections::BTreeMap;

use dxschema_dxil::dx::Result;
use dxschema_dxil::{Module, TypeId};

use super::annotated::Annotated;
use crate::generated::records::RecordCarrier;
use crate::metadata::Entry;
use crate::reflect::{Record, RecordKind};

struct Records<'a, 'r> {
    module: &'a Module,
    types: &'a mut Annotated<'r>,
    list: Vec<Record>,
    places: BTreeMap<(RecordKind, TypeId), Option<usize>>,
}

/// Also tells each entry point which of them it takes.
pub(super) fn read(module: &Module, types: &mut Annotated<'_>, entries: &mut [Entry]) -> Result<Vec<Record>> {
    let mut records = Records { module, types, list: Vec::new(), places: BTreeMap::new() };
    for Entry { function, point, .. } in entries.iter_mut() {
        let Some((_, parameters)) = function.map(|function| module.signature(function)) else { continue };
        for &kind in RecordKind::values().iter().filter(|kind| kind.stages().contains(&point.stage)) {
            let Some(&pointer) = kind.parameter().and_then(|at| parameters.get(usize::from(at))) else { continue };
            let place = if kind == RecordKind::HIT_ATTRIBUTES { &mut point.attributes } else { &mut point.payload };
            *place = records.add(kind, pointer)?;
        }
    }
    for function in module.functions() {
        let Some(kind) = kind_of_operation(module.name(function).as_bytes()) else { continue };
        let (result, parameters) = module.signature(function);
        for &ty in parameters.iter().chain([&result]) {
            records.add(kind, ty)?;
        }
    }
    // Only the instructions say which of several mesh payloads an entry point of a library uses.
    let mut payloads = (0..records.list.len()).filter(|&at| records.list[at].kind == RecordKind::MESH_PAYLOAD);
    if let ([only], Some(payload), None) = (entries, payloads.next(), payloads.next()) {
        only.point.payload = only.point.payload.or(only.point.payload_size.map(|_| payload));
    }
    Ok(records.list)
}

fn kind_of_operation(function: &[u8]) -> Option<RecordKind> {
    let is_named = |carrier: &&RecordCarrier| carrier.prefix().is_some_and(|it| function.starts_with(it.as_bytes()));
    RecordCarrier::values().iter().find(is_named)?.kind()
}

impl Records<'_, '_> {
    /// The place of the struct that `pointer` points to, if it is one and its members are known.
    fn add(&mut self, kind: RecordKind, pointer: TypeId) -> Result<Option<usize>> {
        let Some(pointee) = self.module[pointer].pointee() else { return Ok(None) };
        if let Some(&known) = self.places.get(&(kind, pointee)) {
            return Ok(known);
        }
        let place = self.types.record(pointee, kind == RecordKind::NODE_RECORD)?.map(|layout| {
            self.list.push(Record { kind, layout });
            self.list.len() - 1
        });
        self.places.insert((kind, pointee), place);
        Ok(place)
    }
}
