//! Seeded property tests: what is written reads back the same, damage never panics, and the interpreter agrees.

use dxschema::part::{AnyPart, Context};
use dxschema::visit::{Fields, Value, Visit, same};
use dxschema::{Container, Record, Result};
use dxschema_interpret::{Interpreter, Root};
use fastrand::Rng;
use language_tests::{CORRECTED, EachRecord};

use crate::interpreter::{assert_agrees, root};
use crate::mutate::mutate;

/// A model of a part, a file or a record.
trait Subject: Clone {
    fn name(&self) -> &'static str;
    fn model(&mut self) -> &mut dyn Visit;
    fn encode(&self) -> Result<Vec<u8>>;
    /// Decodes and checks another of its type, which is `root` to the interpreter.
    fn read(&self, bytes: &[u8], root: Root) -> Result<Self>;
    /// Whether it keeps any bytes that it accepts. A record ignores those after it.
    fn is_lossless(&self) -> bool;
}

impl Subject for AnyPart {
    fn name(&self) -> &'static str {
        self.schema().name()
    }

    fn model(&mut self) -> &mut dyn Visit {
        self.model_mut()
    }

    fn encode(&self) -> Result<Vec<u8>> {
        self.encode()
    }

    fn read(&self, bytes: &[u8], root: Root) -> Result<Self> {
        let read = self.schema().decode(bytes, self.context);
        assert_agrees(
            root,
            bytes,
            Some(self.context),
            read.as_ref().map(|it| (it.model(), it.check())).map_err(Clone::clone),
        );
        read
    }

    fn is_lossless(&self) -> bool {
        true
    }
}

#[derive(Clone)]
struct Alone<T>(T);

impl<T: Record + Visit + Clone> Subject for Alone<T> {
    fn name(&self) -> &'static str {
        std::any::type_name::<T>()
    }

    fn model(&mut self) -> &mut dyn Visit {
        &mut self.0
    }

    fn encode(&self) -> Result<Vec<u8>> {
        self.0.encode()
    }

    fn read(&self, bytes: &[u8], root: Root) -> Result<Self> {
        let read = T::decode(bytes);
        assert_agrees(root, bytes, None, read.as_ref().map(|it| (it as &dyn Visit, it.check())).map_err(Clone::clone));
        read.map(Self)
    }

    fn is_lossless(&self) -> bool {
        self.0.file_layout().is_some()
    }
}

/// Where `read` differs from `written`, other than in what the writer fills in or corrects. `path` starts with the name of
/// the schema.
fn difference(written: &dyn Visit, read: &dyn Visit, path: &str) -> Option<String> {
    let both = |written: Option<&dyn Visit>, read: Option<&dyn Visit>, path: String| difference(written?, read?, &path);
    let is_corrected = |&(schema, field): &(&str, &str)| {
        path.split('.').next() == Some(schema) && path.rsplit('.').next() == Some(field)
    };
    let is_filled_up = |written: &[u8], read: &[u8]| {
        read.strip_prefix(written).is_some_and(|rest| rest.iter().all(|byte| [0, 7, 0x20].contains(byte)))
    };
    let has_tail = |record: &dyn Fields| {
        let tail = record.fields().iter().position(|field| field.name == "tail").and_then(|at| record.field(at));
        matches!(tail.map(Visit::value), Some(Value::Bytes([_, ..])))
    };
    match (written.value(), read.value()) {
        _ if same(written, read) || path.ends_with(".layout") || CORRECTED.iter().any(is_corrected) => None,
        (Value::Optional(None), _) | (Value::Variant("unknown", _), _) => None,
        (Value::Optional(Some(written)), Value::Optional(Some(read))) => difference(written, read, path),
        (Value::Variant(name, written), Value::Variant(other, read)) if name == other => {
            difference(written, read, path)
        }
        // A field that has come to take all that is left takes the tail too.
        (Value::Record(written), Value::Record(read)) if has_tail(written) && !has_tail(read) => None,
        (Value::Record(written), Value::Record(read)) => written.fields().iter().enumerate().find_map(|(at, field)| {
            // A `value` that is right and padding of the wrong length read back as `None`, and a tail may be taken for
            // later fields.
            let is_normalized =
                matches!(written.field(at)?.value(), Value::Optional(_)) || field.name.ends_with("tail");
            both(written.field(at), read.field(at), format!("{path}.{}", field.name))
                .filter(|_| !(field.is_quiet && is_normalized))
        }),
        (Value::List(written), Value::List(read)) if written.count() == read.count() || written.count() == 0 => {
            (0..written.count()).find_map(|at| both(written.element(at), read.element(at), format!("{path}[{at}]")))
        }
        (Value::Bytes(written), Value::Bytes(read)) if is_filled_up(written, read) => None,
        (Value::Name(written), Value::Name(read)) if is_filled_up(written.as_bytes(), read.as_bytes()) => None,
        _ => Some(path.to_owned()),
    }
}

/// Whether a union holds bytes, which an edit of its selector hands to a variant.
fn has_unknown_bytes(value: &dyn Visit) -> bool {
    match value.value() {
        Value::Variant("unknown", content) => matches!(content.value(), Value::Bytes([_, ..])),
        Value::Optional(Some(inner)) | Value::Variant(_, inner) => has_unknown_bytes(inner),
        Value::List(list) => (0..list.count()).filter_map(|at| list.element(at)).any(has_unknown_bytes),
        Value::Record(record) => (0..record.fields().len()).filter_map(|at| record.field(at)).any(has_unknown_bytes),
        _ => false,
    }
}

/// Makes `count` edits in a row. Returns how many could be written.
fn edit(mut part: impl Subject, root: Root, count: usize, rng: &mut Rng, source: &str) -> usize {
    let mut written = 0;
    for _ in 0..count {
        let mut edited = part.clone();
        let path = mutate(edited.model(), rng);
        let Ok(bytes) = edited.encode() else { continue };
        let place = format!("{source} {} after editing {path}", part.name());
        // Raw bytes need not read as what they stand in for.
        let is_raw = path.ends_with("tail") || path.contains(".unknown") || path.contains(".other_sections");
        part = match part.read(&bytes, root) {
            Ok(read) => read,
            Err(_) if is_raw || has_unknown_bytes(edited.model()) => continue,
            Err(error) => panic!("{place}: {error}"),
        };
        if !is_raw {
            assert_eq!(difference(edited.model(), part.model(), source), None, "{place}");
        }
        assert_eq!(part.encode().unwrap(), bytes, "{place}");
        damage(&part, root, bytes, rng);
        written += 1;
    }
    written
}

/// Damaged bytes are refused, or else kept whole.
fn damage(part: &impl Subject, root: Root, mut bytes: Vec<u8>, rng: &mut Rng) {
    match (rng.usize(..bytes.len() + 1), rng.bool()) {
        (at, true) if at < bytes.len() => bytes[at] ^= 1 << rng.u8(..8),
        (at, _) => bytes.truncate(at),
    }
    if let Some(read) = part.read(&bytes, root).ok().filter(Subject::is_lossless) {
        assert_eq!(read.encode().unwrap(), bytes, "{}", part.name());
    }
}

#[test]
fn edits_of_real_parts_read_back() {
    let (mut rng, mut tried, mut written) = (Rng::with_seed(1), 0, 0);
    let (containers, builtin) = (corpus::containers(), Interpreter::builtin().unwrap().with_claims());
    let count = (4000 / containers.len()).clamp(4, 25);
    for (path, bytes) in containers {
        for part in Container::parse(&bytes).unwrap().parts().filter_map(|raw| raw.decode_any().unwrap()) {
            let root = builtin.named(part.schema().name()).unwrap();
            written += edit(part, root, count, &mut rng, &path.display().to_string());
            tried += count;
        }
    }
    assert!(written * 3 > tried * 2, "only {written} of {tried} edits could be written");
}

#[test]
fn edits_of_documented_and_random_parts_read_back() {
    let mut rng = Rng::with_seed(2);
    let mut parts_written = 0;
    for (schema, part) in language_tests::PARTS {
        parts_written += usize::from(
            edit(part.blank(Context::new(part.tags()[0])), root(schema, part.name()), 300, &mut rng, schema) > 0,
        );
    }
    assert!(parts_written * 2 > language_tests::PARTS.len(), "only {parts_written} parts could be written");
}

#[test]
fn edits_of_documented_and_random_files_and_records_read_back() {
    struct Editor {
        rng: Rng,
        tried: usize,
        written: usize,
    }
    impl EachRecord for Editor {
        fn record<T: Record + Visit + Clone + Default>(&mut self, schema: &str) {
            let root = root(schema, std::any::type_name::<T>().rsplit("::").next().unwrap());
            self.written += usize::from(edit(Alone(T::default()), root, 200, &mut self.rng, schema) > 0);
            self.tried += 1;
        }
    }
    let mut editor = Editor { rng: Rng::with_seed(3), tried: 0, written: 0 };
    language_tests::each_record(&mut editor);
    assert!(editor.written * 2 > editor.tried, "only {} of {} could be written", editor.written, editor.tried);
}
