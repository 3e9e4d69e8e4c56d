//! Reads lists, element by element, so that those before a fault can still be shown.

use dxschema_codegen::ir::footprints::of_element;
use dxschema_codegen::ir::{Element, Ending, Field};
use dxschema_runtime::Error;
use dxschema_runtime::support::{Measure, Num, Reader};

use super::contents::arguments;
use super::{Outcome, Stop, Walk, Whole};
use crate::evaluate::Scope;
use crate::node::{List, Node, is_byte};

impl Walk {
    /// Reads a row of `count` lists.
    pub(super) fn lists<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        (element, count): (&Element, usize),
        fields: (&Field, &'static Field),
        mut scope: Scope<'_>,
    ) -> Outcome {
        let mut row = List::default();
        for index in 0..count {
            scope.index = index;
            match self.list(whole, reader, element, fields, scope) {
                Ok(list) => row.elements.push(list),
                Err(Stop { error, partial }) => {
                    row.elements.extend(partial);
                    return Err(Stop { error, partial: Some(Node::List(row)) });
                }
            }
        }
        Ok(Node::List(row))
    }

    pub(super) fn list<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        element: &Element,
        (field, declared): (&Field, &'static Field),
        scope: Scope<'_>,
    ) -> Outcome {
        let label = &declared.declared.rust;
        let count = self.extent(whole, reader, &field.count, (label, "count"), scope)?;
        let stride = self.extent(whole, reader, &field.stride, (label, "stride"), scope)?;
        let (start, mut list) = (reader.position(), List::default());
        if is_byte(element) && field.ending.is_none() && field.codec.is_none() {
            let bytes = reader.take(Num(count.unwrap_or(reader.rest().len() as i128)))?;
            self.spend(*reader, 1, bytes.len())?;
            self.claim(whole, start..reader.position(), label, "");
            return Ok(Node::Bytes(bytes.to_vec()));
        }
        let outcome = self.elements(whole, reader, (element, &mut list), [count, stride], (field, declared), scope);
        let node = Node::of_list(element, list);
        if let Element::Plain(_) = element {
            self.claim(whole, start..reader.position(), label, &node);
        }
        let (end, marker) = (reader.position(), field.ending.as_ref().filter(|_| reader.present().is_some()));
        let outcome = outcome.and_then(|()| match marker {
            Some(Ending::Marker(marker)) if reader.rest().starts_with(marker) => Ok(reader.magic(marker)?),
            Some(Ending::Marker(_)) => Err(reader.locate(Error::malformed("the list has no marker to end it")).into()),
            _ => Ok(()),
        });
        self.claim(whole, end..reader.position(), label, "end");
        if let Err(stop) = outcome { Err(Stop { partial: Some(node), ..stop }) } else { Ok(node) }
    }

    fn elements<'a>(
        &mut self,
        whole: &mut Whole<'a>,
        reader: &mut Reader<'a>,
        (element, list): (&Element, &mut List),
        [count, stride]: [Option<i128>; 2],
        (field, declared): (&Field, &'static Field),
        scope: Scope<'_>,
    ) -> Outcome<()> {
        let least = of_element(self.tables.items, field, element).min.max(1) as i128;
        let (params, mut latest_bytes) = (arguments(declared, scope), reader.rest());
        loop {
            let mut scope = scope;
            scope.latest = list.elements.last();
            let (index, rest) = (list.elements.len(), reader.rest());
            let goes_on = match &field.ending {
                Some(Ending::Marker(marker)) => rest.len() >= marker.len() && !rest.starts_with(marker),
                Some(Ending::Until(until)) => index == 0 || !scope.holds(until),
                Some(Ending::Bit { at, mask, .. }) => index == 0 || latest_bytes[*at] & mask != 0,
                None => count.map_or(!rest.is_empty(), |count| count != index as i128),
            };
            let refuse = |reason: String| Err(reader.locate(Error::malformed(reason)).into());
            match (count, stride) {
                _ if !goes_on => return Ok(()),
                (Some(count @ ..0), _) => return refuse(format!("its count comes out as {count}")),
                (Some(count), _) if reader.present().is_none() => {
                    return refuse(format!("it has {count} elements, but its offset is null"));
                }
                (_, Some(stride)) if stride < least => {
                    return refuse(format!("its elements are {stride} bytes apart, but each needs {least}"));
                }
                _ => (list.stride, latest_bytes) = (stride.unwrap_or(0) as usize, rest),
            }
            self.spend(*reader, 1, 0)?;
            let outcome = self.within((&declared.declared.rust, Some(index)), true, |walk| {
                let mut outer = *{ *reader }.field("");
                let mut strided = stride.map(|stride| outer.sized(Measure::is(stride))).transpose()?;
                let (own, start) = (strided.as_mut().unwrap_or(&mut outer), reader.position());
                let node = match element {
                    Element::Plain(plain) => walk.plain(own, plain, field)?,
                    Element::Record(of) => walk.record(whole, own, *of, params.clone())?,
                    Element::Cstr => {
                        let name = own.cstr()?;
                        walk.spend(*own, 0, name.len())?;
                        walk.claim(whole, start..own.position(), "", name);
                        Node::Name(name.into())
                    }
                };
                *reader = *outer.field(&declared.declared.rust);
                Ok(node)
            });
            match outcome {
                Ok(node) => list.elements.push(node),
                Err(Stop { error, partial }) => {
                    list.elements.extend(partial);
                    return Err(error.into());
                }
            }
        }
    }
}
