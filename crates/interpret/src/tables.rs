//! A checked schema, with the names that the visitor hands out.

use dxschema_codegen::ir::{Content, Items, Record, Role};
use dxschema_runtime::visit;

pub struct Tables {
    pub items: &'static Items,
    /// For each enum, the names and numbers of its rows.
    pub rows: Vec<Vec<(&'static str, u64)>>,
    /// For each record, the fields of its model and the position of each among all its fields.
    pub models: Vec<(Vec<visit::Field>, Vec<usize>)>,
}

impl Tables {
    /// The visitor and findings take names that live for ever.
    pub fn new(items: Items) -> &'static Self {
        let items: &'static Items = Box::leak(Box::new(items));
        let rows = items.enums.iter().map(|of| of.own_rows().map(|row| (&*row.declared.name, row.value)).collect());
        let model = |record: &'static Record| {
            let fields = record.fields.iter().enumerate();
            let fields = fields.filter(|(_, it)| it.role == Role::Stored && !matches!(it.content, Content::Layout));
            fields.map(|(position, it)| (visit::Field::new(&it.declared.rust, it.is_quiet), position)).unzip()
        };
        Box::leak(Box::new(Self { items, rows: rows.collect(), models: items.records.iter().map(model).collect() }))
    }
}
