//! Checks libraries as one ray tracing pipeline, by Direct3D's ray tracing specification.

mod configs;
mod hit_groups;

use std::collections::{BTreeSet, HashMap, HashSet};

use dxschema_diagnostic::{did_you_mean, quoted};
use dxschema_reflect::Reflection;
use dxschema_reflect::associations::Associations;
use dxschema_reflect::mangling::unmangled;
use dxschema_reflect::reflect::{EntryPoint, Function};
use dxschema_runtime::program::ShaderKind;
use dxschema_runtime::subobjects::{Subobject, SubobjectKind};
use dxschema_runtime::{Finding, Name, NameRef};

use super::Stage;
use crate::generated::state_objects as rules;

const ROOT_SIGNATURES: [SubobjectKind; 2] = [SubobjectKind::GLOBAL_ROOT_SIGNATURE, SubobjectKind::LOCAL_ROOT_SIGNATURE];

/// A function, in the library at `library`.
#[derive(Clone, Copy)]
struct Export<'a> {
    library: usize,
    function: &'a Function,
    point: Option<&'a EntryPoint>,
}

struct StateObject<'a> {
    libraries: &'a [Stage<'a>],
    associations: Associations<'a>,
    exports: Vec<Export<'a>>,
    /// By plain and by mangled name.
    by_name: HashMap<&'a [u8], Export<'a>>,
}

pub(super) fn check(libraries: &[Stage<'_>]) -> Vec<Finding> {
    let state = StateObject::new(libraries);
    [state.repeats(), state.associations(), hit_groups::check(&state), configs::check(&state)].concat()
}

/// The functions that are called and not defined. A library on its own is meant to have such.
pub(super) fn undefined_functions(libraries: &[Stage<'_>]) -> Vec<Finding> {
    let functions = || libraries.iter().flat_map(|library| &library.shader.functions);
    let mut known: HashSet<&str> = functions().map(|function| &*function.mangled_name).collect();
    let calls = functions().flat_map(|caller| caller.dependencies.iter().map(move |callee| (caller, callee)));
    let undefined = calls.filter(|(_, callee)| known.insert(callee)).map(|(caller, callee)| {
        let (caller, callee) = (quoted(&caller.name), quoted(unmangled(NameRef(callee.as_bytes())).0));
        rules::STATE_FUNCTION_UNDEFINED.finding(format!("{caller} calls {callee}, which no library defines"))
    });
    undefined.collect()
}

impl<'a> StateObject<'a> {
    fn new(libraries: &'a [Stage<'a>]) -> Self {
        let shaders: Vec<&Reflection> = libraries.iter().map(|library| library.shader).collect();
        let (mut exports, mut by_name) = (Vec::new(), HashMap::new());
        for (library, shader) in shaders.iter().enumerate() {
            let points: HashMap<_, _> = shader.entry_points.iter().map(|point| (&point.name, point)).collect();
            for function in &shader.functions {
                let point = points.get(&function.name).copied().filter(|point| point.stage == function.stage);
                let export = Export { library, function, point };
                exports.push(export);
                for name in [&function.name, &function.mangled_name] {
                    // An entry point may have overloads that are none.
                    let known: &mut Export<'_> = by_name.entry(name.as_bytes()).or_insert(export);
                    *known = if known.point.is_none() { export } else { *known };
                }
            }
        }
        Self { libraries, associations: Associations::of(&shaders), exports, by_name }
    }

    fn subobjects(&self) -> impl Iterator<Item = &'a Subobject> + use<'a> {
        self.libraries.iter().flat_map(|library| &library.shader.subobjects)
    }

    fn repeats(&self) -> Vec<Finding> {
        let (mut functions, mut subobjects, mut repeated) = (HashSet::new(), HashMap::new(), BTreeSet::new());
        for Export { function, .. } in &self.exports {
            let name = if function.stage == ShaderKind::LIBRARY { &function.mangled_name } else { &function.name };
            repeated.extend((!functions.insert(name)).then_some(function.name.as_bytes()));
        }
        // Libraries that include one header repeat its subobjects, and the host exports one of each.
        for Subobject { name, content, .. } in self.subobjects() {
            repeated.extend((*subobjects.entry(name).or_insert(content) != content).then_some(name.as_bytes()));
        }
        let finding = |name| format!("{} is defined more than once; rename or remove one", quoted(name));
        repeated.into_iter().map(|name| rules::STATE_EXPORT_REPEATED.finding(finding(name))).collect()
    }

    fn associations(&self) -> Vec<Finding> {
        let settings: HashSet<&Name> = self.associations.settings.iter().map(|it| &it.subobject.name).collect();
        let groups = self.subobjects().filter(|subobject| subobject.content.as_hit_group().is_some());
        let groups: HashSet<&Name> = groups.map(|group| &group.name).collect();
        let mut findings = Vec::new();
        for subobject in self.subobjects() {
            let Some(association) = subobject.content.as_association() else { continue };
            let owner = format!("the association {}", quoted(subobject.name.as_bytes()));
            if !settings.contains(&association.subobject) {
                findings.push(self.unknown(&owner, &association.subobject, "root signature or configuration"));
            }
            let is_known =
                |name: &Name| name.is_empty() || groups.contains(name) || self.by_name.contains_key(name.as_bytes());
            let unknown = association.exports.iter().filter(|export| !is_known(&export.name));
            findings.extend(unknown.map(|export| self.unknown(&owner, &export.name, "function or hit group")));
        }
        for export in self.exports.iter().filter(|export| export.is_in_state_object()) {
            let choices = ROOT_SIGNATURES.map(|kind| self.associations.applied(kind, export.library, export.function));
            findings.extend(choices.into_iter().flatten().filter_map(|choice| {
                let [one, other] = [choice.setting, choice.rival?].map(|it| quoted(it.subobject.name.as_bytes()));
                let name = quoted(&export.function.name);
                let message = format!("both {one} and {other} apply to {name}; associate each with its own functions");
                Some(rules::STATE_ASSOCIATION_CONFLICT.finding(message))
            }));
        }
        findings
    }

    fn unknown(&self, owner: &str, name: &Name, kind: &str) -> Finding {
        /// Looking for the nearest among more names, once for each finding, would be quadratic.
        const COMPARED: usize = 64;
        let functions = self.exports.iter().map(|export| &*export.function.name).take(COMPARED);
        let subobjects = self.subobjects().take(COMPARED).filter_map(|subobject| subobject.name.to_str());
        let others = functions.chain(subobjects).filter(|&other| name.to_str() != Some(other));
        let help = name.to_str().and_then(|name| did_you_mean(name, others));
        let (name, help) = (quoted(name.as_bytes()), help.map(|help| format!("; {help}")).unwrap_or_default());
        rules::STATE_NAME_UNKNOWN.finding(format!("{owner} names {name}, but there is no such {kind}{help}"))
    }
}

impl Export<'_> {
    fn is_in_state_object(&self) -> bool {
        self.function.stage.is_ray_tracing() || self.function.stage == ShaderKind::NODE
    }
}
