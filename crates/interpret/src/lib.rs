//! Reads any file straight from a checked schema, without generating code. `dxschema inspect --schema` calls this.
//!
//! ```
//! use dxschema_codegen::Schema;
//! use dxschema_interpret::Interpreter;
//!
//! let text = r#"file.Note.fields = [{ name = "id", type = "u16" }, { name = "text", type = "cstr" }]"#;
//! let interpreter = Interpreter::new(Schema::from_text("note.toml", text)?).with_claims();
//! let reading = interpreter.named("Note").unwrap().read(b"\x07\0no end", None);
//!
//! // What was read before the error is still there.
//! assert_eq!(reading.error.as_ref().map(|error| error.field()), Some("text"));
//! assert_eq!((&reading.claims[0].field[..], &reading.claims[0].value[..]), ("id", "7"));
//! # Ok::<(), dxschema_codegen::Error>(())
//! ```
//!
//! It only reads. The model has the shape that generated code would give it, so whatever takes a
//! [`Visit`] can show it.

mod evaluate;
mod node;
mod read;
mod rules;
mod tables;

use std::collections::{BTreeSet, HashSet};

use dxschema_codegen::Schema;
use dxschema_codegen::ir::{self, Kind};
use dxschema_runtime::part::Context;
use dxschema_runtime::support::Checker;
use dxschema_runtime::visit::Visit;
use dxschema_runtime::{Error, Finding, Tag};

use crate::node::Node;
pub use crate::read::Claim;
use crate::read::Walk;
use crate::tables::Tables;

/// A schema that is ready to read with. It stays in memory until the program ends, as generated code does, so make
/// one for each schema and copy it.
#[derive(Clone, Copy)]
pub struct Interpreter {
    tables: &'static Tables,
    is_builtin: bool,
    has_claims: bool,
}

/// A file, a part or a record that can be read on its own.
#[derive(Clone, Copy)]
pub struct Root {
    interpreter: Interpreter,
    position: usize,
}

/// What reading some bytes gave.
#[non_exhaustive]
pub struct Reading {
    model: Node,
    /// Why reading stopped. The model then has what came before.
    pub error: Option<Error>,
    /// What the schema's rules and checksums find, unless reading stopped.
    pub findings: Vec<Finding>,
    /// The bytes of each field in the order of their offsets, if those were [asked for](Interpreter::with_claims).
    pub claims: Vec<Claim>,
    /// The codecs and checksums that were skipped because they are Rust code of the user's own.
    pub skipped: BTreeSet<&'static str>,
}

impl Reading {
    /// The fields that were read.
    pub fn model(&self) -> &dyn Visit {
        &self.model
    }
}

impl Interpreter {
    /// For a schema of your own.
    pub fn new(schema: Schema) -> Self {
        Self { tables: Tables::new(schema.into_items()), is_builtin: false, has_claims: false }
    }

    /// For the built-in tables.
    pub fn builtin() -> Result<Self, dxschema_codegen::Error> {
        let items = dxschema_codegen::project::Tables::builtin()?.into_items();
        Ok(Self { tables: Tables::new(items), is_builtin: true, has_claims: false })
    }

    /// The same, but each [`Reading`] has its `claims`.
    #[must_use]
    pub fn with_claims(self) -> Self {
        Self { has_claims: true, ..self }
    }

    /// All that it can read, but for what a schema imports from the built-in tables.
    pub fn roots(self) -> impl Iterator<Item = Root> {
        let items = self.tables.items;
        let is_own = move |record: &ir::Record| items.sources[record.declared.span.file].builtin == self.is_builtin;
        let records =
            items.records.iter().enumerate().filter(move |(_, it)| is_own(it) && (it.is_root() || it.stands_alone()));
        records.map(move |(position, _)| Root { interpreter: self, position })
    }

    /// The root that has this name in the schema.
    pub fn named(self, name: &str) -> Option<Root> {
        self.roots().find(|root| root.name() == name)
    }

    /// The part that `data` under `tag` is.
    pub fn part(self, tag: Tag, data: &[u8]) -> Option<Root> {
        let accepts = |part: &ir::Part| {
            let is_there = |(at, bytes): &ir::Probe| data.get(*at..).is_some_and(|rest| rest.starts_with(bytes));
            part.tags.iter().any(|(own, _)| *own == tag.0)
                && part.probes.iter().all(|(under, probe, is_wanted)| *under != tag.0 || is_there(probe) == *is_wanted)
        };
        self.roots().find(|root| root.record().part().is_some_and(accepts))
    }

    /// What a whole file most likely is: the files that no other record holds, or else such parts, or else such records.
    pub fn outermost(self) -> Vec<Root> {
        let mut held: HashSet<usize> = HashSet::new();
        for (own, record) in self.tables.items.records.iter().enumerate() {
            held.extend(
                record
                    .fields
                    .iter()
                    .filter(|it| !it.is_recursive)
                    .filter_map(ir::Field::held_record)
                    .filter(|&it| it != own),
            );
        }
        let rank = |root: &Root| match root.record().kind {
            Kind::File { .. } => 0,
            Kind::Part(_) => 1,
            _ => 2,
        };
        let mut roots: Vec<Root> = self.roots().filter(|root| !held.contains(&root.position)).collect();
        let best = roots.iter().map(rank).min();
        roots.retain(|root| Some(rank(root)) == best);
        roots
    }
}

impl Root {
    fn record(self) -> &'static ir::Record {
        &self.interpreter.tables.items.records[self.position]
    }

    /// Its name in the schema.
    pub fn name(self) -> &'static str {
        &self.record().declared.name
    }

    /// Whether it is a part of a container.
    pub fn is_part(self) -> bool {
        self.record().part().is_some()
    }

    /// Reads `bytes`. A part without a `context` is read for its first tag, and anything else ignores it.
    pub fn read(self, bytes: &[u8], context: Option<Context>) -> Reading {
        let context = self.record().part().map(|part| context.unwrap_or(Context::new(&part.tags[0].0)));
        let mut walk = Walk::new(self.interpreter.tables, bytes.len(), self.interpreter.has_claims);
        let (model, error) = match walk.root(self.position, bytes, context) {
            Ok(model) => (model, None),
            Err(stop) => (stop.partial.unwrap_or(Node::Optional(None)), Some(stop.error)),
        };
        let mut findings = Vec::new();
        if error.is_none() {
            let apply = |checker: &mut Checker| rules::apply(&model, checker, !walk.has_unread_content);
            findings = Checker::collect(context.map(|context| context.tag), apply);
        }
        let mut claims = walk.claims.unwrap_or_default();
        claims.sort_by_key(|claim| claim.bytes.start);
        Reading { model, error, findings, claims, skipped: walk.skipped }
    }
}
