//! Lists what programs and stored documents may rely on, for `tables.lock`.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use super::{Module, module_name};
use crate::ir::footprints::fixed_offsets;
use crate::ir::{ColumnKind, Content, Declared, Enum, Items, Record, Role};

type Promises = Vec<(String, String)>;

/// The promises of the built-in items, or of the user's rules.
pub fn promises(items: &Items, builtin: bool) -> Promises {
    let mut all = Promises::new();
    for rule in items.rules.iter().filter(|rule| items.sources[rule.declared.span.file].builtin == builtin) {
        let key = format!("rule {}", rule.declared.name);
        all.push((key.clone(), if builtin { path(items, &rule.declared) } else { "checked by hand".to_owned() }));
        // A warning that became an error would fail builds that passed.
        all.extend(rule.is_warning.then(|| (format!("{key} severity"), "warning".to_owned())));
    }
    if builtin {
        let module = Module::new(items, BTreeSet::new(), None);
        items.enums.iter().for_each(|of| of_enum(items, of, &mut all));
        items.records.iter().for_each(|record| of_record(&module, record, &mut all));
        for matrix in &items.matrices {
            let [rows, columns, cell] =
                [matrix.axes[0], matrix.axes[1], matrix.cell].map(|of| &items.enums[of].declared.rust);
            all.push((path(items, &matrix.declared), format!("{cell} by {rows} and {columns}")));
        }
    }
    all
}

fn path(items: &Items, declared: &Declared) -> String {
    format!("{}::{}", module_name(&items.sources[declared.span.file].stem), declared.rust)
}

fn of_enum(items: &Items, of: &Enum, all: &mut Promises) {
    let name = path(items, &of.declared);
    all.push((name.clone(), format!("{} {}", if of.is_flags { "flags" } else { "enum" }, of.repr.name())));
    for row in &of.rows {
        all.push((format!("{name}::{} \"{}\"", row.declared.rust, row.declared.name), row.value.to_string()));
    }
    let named = |of: usize| &items.enums[of].declared.rust;
    for column in &of.columns {
        let result = match column.kind {
            ColumnKind::Name { .. } => "name".to_owned(),
            ColumnKind::Text => "text".to_owned(),
            ColumnKind::Bool => "bool".to_owned(),
            ColumnKind::Version => "version".to_owned(),
            ColumnKind::Int(int) => int.name().to_owned(),
            ColumnKind::Enum(of) | ColumnKind::Flags(of) => named(of).clone(),
            ColumnKind::EnumList(of) => format!("[{}]", named(of)),
            ColumnKind::Operands(of) => format!("[{}]", items.operand_types[of].declared.rust),
            ColumnKind::Rule => "rule".to_owned(),
            ColumnKind::Rust => "rust".to_owned(),
            ColumnKind::Template { .. } => "template".to_owned(),
        };
        all.push((format!("{name}::{}()", column.declared.rust), result));
    }
    all.extend(of.conversions.iter().map(|it| (format!("{name}::{}()", it.method), named(it.target).clone())));
}

fn of_record(module: &Module<'_>, record: &Record, all: &mut Promises) {
    let compact = |tokens: TokenStream| tokens.to_string().replace(' ', "").replace("support::", "");
    let name = path(module.items, &record.declared);
    all.push((name.clone(), record.kind_name().to_owned()));
    all.extend(record.stands_alone().then(|| (format!("{name} implements"), "Record".to_owned())));
    all.extend((!record.needs.has_floats).then(|| (format!("{name} derives"), "Eq, Hash".to_owned())));
    for (position, (tag, _)) in record.part().iter().flat_map(|part| part.tags.iter().enumerate()) {
        all.push((format!("{name} tag {position}"), tag.escape_ascii().to_string()));
    }
    for (field, offset) in record.fields.iter().zip(fixed_offsets(module.items, record)) {
        if field.role != Role::Stored {
            continue;
        }
        let mut promise = compact(module.model_type(field));
        let view = compact(module.view_type(field));
        promise
            .extend((view != promise && !matches!(field.content, Content::Layout)).then(|| format!(", view {view}")));
        promise.extend(offset.map(|offset| format!(", at {offset}")));
        promise.extend(field.stored_int().map(|int| format!(", stored as {}", int.name())));
        if let Content::Bits { range, .. } = &field.content {
            promise += &format!(", bits {range:?}");
        }
        // A stored document leaves out what has its default.
        promise.extend(module.default_value(field).map(|default| format!(", default {}", compact(default))));
        all.push((format!("{name}.{}", field.declared.rust), promise));
    }
}
