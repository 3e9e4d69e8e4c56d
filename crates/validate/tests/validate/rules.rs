//! Each rule has a module that breaks it, written in `tests/rules/*.toml` as a small edit to a listing.
//!
//! | Key of a `[[case]]` | Meaning |
//! | --- | --- |
//! | `rule` | The rule that must be found. With a warning, or with `none`, there must be no error unless a part is changed |
//! | `file` | A listing in `tests/rules`, or a container in `fixtures`, whose listing is taken if there are edits |
//! | `edits` | Pairs of a text and what replaces its first occurrence |
//! | `remove`, `copy`, `flip`, `root` | Then: a part to drop; a part and the tag of a copy; a part, an offset and the bits to flip; a root signature to embed |
//! | `set`, `append` | A part, the path to a field and its number or length; a part and how many bytes to add |
//!
//! With `DXSCHEMA_RULE_CASES` set to a folder, each container is written there, so that dxv can confirm it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use dxschema_dxil::Module;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::visit::{Value, ValueMut, Visit};
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Finding, PartBuf, Tag};
use dxschema_shader::{Shader, Strictness, root_signature, validate};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    rule: String,
    file: String,
    #[serde(default)]
    edits: Vec<(String, String)>,
    remove: Option<String>,
    copy: Option<(String, String)>,
    flip: Option<(String, usize, u8)>,
    root: Option<String>,
    set: Option<(String, String, u64)>,
    append: Option<(String, usize)>,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules")
}

/// Each case with a name such as `entries-12`.
fn cases() -> Vec<(String, Case)> {
    #[derive(Deserialize)]
    struct File {
        case: Vec<Case>,
    }
    let of_file = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let file: File = toml::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let stem = path.file_stem().unwrap().to_str().unwrap().to_owned();
        file.case.into_iter().enumerate().map(move |(at, case)| (format!("{stem}-{at}"), case))
    };
    corpus::files_below(&folder(), &["toml"]).into_iter().flat_map(of_file).collect()
}

pub fn listing(file: &str) -> String {
    if file.ends_with(".ll") {
        return std::fs::read_to_string(folder().join(file)).unwrap();
    }
    let bytes = std::fs::read(corpus::fixtures().join(file)).unwrap();
    let program = Container::parse(&bytes).unwrap().part(PartType::DXIL).unwrap().view::<Program>().unwrap();
    Module::read(program.bitcode).unwrap().listing().unwrap()
}

fn bitcode(listing: &str) -> Result<Vec<u8>, String> {
    let module = Module::parse(listing).map_err(|error| format!("{error}: {:.80}", &listing[error.span().start..]))?;
    module.write().map_err(|error| error.to_string())
}

/// The container around a listing. If no parts can be derived from it, it gets those of `original`.
pub fn container(listing: &str, original: &str) -> Result<ContainerBuf, String> {
    let (edited, open) = (bitcode(listing)?, |bytes: &[u8]| ContainerBuf::from(Container::parse(bytes).unwrap()));
    let assemble = |bitcode: &[u8]| Shader::assemble_with(bitcode, Strictness::AllowInvalid).map(Shader::into_bytes);
    if let Ok(bytes) = assemble(&edited) {
        return Ok(open(&bytes));
    }
    let bytes = assemble(&bitcode(original)?).map_err(|error| error.to_string())?;
    let mut program: Program = Container::parse(&bytes).unwrap().part(PartType::DXIL).unwrap().decode().unwrap();
    program.bitcode = edited;
    let mut container = open(&bytes);
    container.remove(PartType::HASH);
    container.set(&program).unwrap();
    Ok(container)
}

/// Gives the field at `path` a number, or that many elements or bytes.
fn set(model: &mut dyn Visit, path: &[&str], number: u64) -> Option<()> {
    let variant = if let Value::Variant(name, _) = model.value() { Some(name) } else { None };
    match (model.value_mut(), path) {
        (ValueMut::Optional(optional), _) => set(optional.get_or_insert(), path, number),
        (ValueMut::Union(union), _) => {
            let position = union.variants().iter().position(|it| Some(it.name) == variant)?;
            set(union.select(position)?, path, number)
        }
        (ValueMut::Record(record), [name, rest @ ..]) => {
            let position = record.fields().iter().position(|field| field.name == *name)?;
            set(record.field_mut(position)?, rest, number)
        }
        (ValueMut::List(list), [index, rest @ ..]) => set(list.element_mut(index.parse().ok()?)?, rest, number),
        (ValueMut::List(list), []) => list.resize(number as usize).then_some(()),
        (ValueMut::Integer(integer), []) => integer.set(number.into()).then_some(()),
        (ValueMut::Enum(named) | ValueMut::Flags(named), []) => named.set_number(number).then_some(()),
        (ValueMut::Name(name), []) => {
            *name = "A".repeat(number as usize).into();
            Some(())
        }
        (ValueMut::Bytes(bytes), []) => {
            bytes.resize(number as usize, 0);
            Some(())
        }
        _ => None,
    }
}

impl Case {
    fn start(&self) -> Result<ContainerBuf, String> {
        if self.edits.is_empty() && !self.file.ends_with(".ll") {
            return Ok(Container::parse(&std::fs::read(corpus::fixtures().join(&self.file)).unwrap()).unwrap().into());
        }
        let original = listing(&self.file);
        let mut text = original.clone();
        for (old, new) in &self.edits {
            let start = text.find(old).ok_or_else(|| format!("the listing lacks `{old}`"))?;
            text.replace_range(start..start + old.len(), new);
        }
        container(&text, &original)
    }

    fn build(&self) -> Result<Vec<u8>, String> {
        let mut container = self.start()?;
        let tag = |text: &str| Tag::from_text(text).unwrap();
        let place =
            |container: &ContainerBuf, text| container.parts.iter().position(|part| part.tag == tag(text)).unwrap();
        if let Some(part) = &self.remove {
            assert!(container.remove(tag(part)));
        }
        if let Some((part, copy)) = &self.copy {
            let data = container.parts[place(&container, part)].data.clone();
            container.parts.push(PartBuf::new(tag(copy), data));
        }
        if let Some((part, offset, bits)) = &self.flip {
            let at = place(&container, part);
            container.parts[at].data[*offset] ^= bits;
        }
        if let Some((part, path, number)) = &self.set {
            let bytes = container.to_bytes().unwrap();
            let mut model = Container::parse(&bytes).unwrap().part(tag(part)).unwrap().decode_any().unwrap().unwrap();
            set(model.model_mut(), &path.split('.').collect::<Vec<_>>(), *number)
                .ok_or(format!("there is no `{path}`"))?;
            container.set_data(tag(part), model.encode().map_err(|error| error.to_string())?);
        }
        if let Some((part, count)) = &self.append {
            let at = place(&container, part);
            container.parts[at].data.extend(vec![1; *count]);
        }
        if let Some(text) = &self.root {
            container.set(&root_signature::parse(text, &Default::default()).unwrap()).unwrap();
        }
        container.sign(DigestKind::Retail).unwrap();
        Ok(container.to_bytes().unwrap())
    }

    fn run(&self, name: &str) -> Result<(), String> {
        let bytes = self.build()?;
        let findings = validate::check(&bytes, &validate::Options::default());
        let own = findings.iter().find(|finding| finding.rule == self.rule);
        if let Some(folder) = std::env::var_os("DXSCHEMA_RULE_CASES") {
            let verdict = own.filter(|own| own.is_error()).map_or("valid", |own| own.dxv.unwrap_or("refused"));
            std::fs::write(Path::new(&folder).join(format!("{name}+{}+{verdict}.dxil", self.rule)), &bytes).unwrap();
        }
        let is_right = match own {
            Some(own) if own.is_error() || self.flip.is_some() || self.set.is_some() || self.append.is_some() => true,
            own => (own.is_some() || self.rule == "none") && !findings.iter().any(Finding::is_error),
        };
        let found = findings.iter().map(|finding| format!("\n    {} {}: {finding}", finding.severity, finding.rule));
        if is_right { Ok(()) } else { Err(format!("it has these findings:{}", found.collect::<String>())) }
    }
}

#[test]
fn each_case_breaks_its_rule() {
    let fault = |(name, case): (String, Case)| Some(format!("{name} ({}): {}", case.rule, case.run(&name).err()?));
    let faults: Vec<String> = cases().into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Root signatures, FXC's programs, single elements and edits have their cases in the tests of their own crates.
const TESTED_ELSEWHERE: &[&str] = &[
    "root-",
    "metadata-element-",
    "moved-metadata-",
    "level-9-",
    "strip-",
    "budget-",
    "tokens-",
    "rdef-",
    "library-functions",
];

#[test]
fn each_rule_has_a_case() {
    use crate::{containers, linking, pipelines, state_objects, work_graphs};
    let outcomes = [containers::cases, linking::cases, pipelines::cases, state_objects::cases, work_graphs::cases];
    let mut broken: BTreeSet<String> = cases().into_iter().map(|(_, case)| case.rule).collect();
    for (expected, findings) in outcomes.into_iter().flat_map(|cases| cases()) {
        assert_eq!(crate::rule_ids(&findings), expected, "{findings:#?}");
        broken.extend(expected.split(' ').map(str::to_owned));
    }
    // Only the command reads files.
    broken.insert(validate::FILE_UNREADABLE.id.to_owned());
    let open = validate::rules().filter(|rule| rule.unreachable.is_none() && !broken.contains(rule.id));
    let open: Vec<_> =
        open.map(|rule| rule.id).filter(|id| !TESTED_ELSEWHERE.iter().any(|it| id.starts_with(it))).collect();
    assert_eq!(open, [""; 0], "these have no case");
}

#[test]
fn each_of_dxvs_rules_has_a_rule_and_a_case() {
    let text = std::fs::read_to_string(folder().join("dxv-names.txt")).unwrap();
    let names: BTreeSet<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(names.len(), 297);
    let ours: BTreeSet<&str> = validate::rules().filter_map(|rule| rule.dxv).collect();
    assert_eq!(Vec::from_iter(names.difference(&ours)), [&""; 0], "these have no rule");
    assert_eq!(Vec::from_iter(ours.difference(&names)), [&""; 0], "dxv has no such rules");

    let broken: BTreeSet<String> = cases().into_iter().map(|(_, case)| case.rule).collect();
    let is_covered = |rule: &dxschema_runtime::Rule| rule.unreachable.is_some() || broken.contains(rule.id);
    let covered: BTreeSet<&str> = validate::rules().filter(is_covered).filter_map(|rule| rule.dxv).collect();
    assert_eq!(Vec::from_iter(names.difference(&covered)), [&""; 0], "these have no case");
    let contradicted = validate::rules().find(|rule| rule.unreachable.is_some() && broken.contains(rule.id));
    assert_eq!(contradicted, None, "a rule with a case is not unreachable");
}
