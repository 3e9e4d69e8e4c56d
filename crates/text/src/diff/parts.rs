//! Compares the parts of two containers, leaving out what their reflections have already explained.

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::AnyPart;
use dxschema_runtime::program::Program;
use dxschema_runtime::visit::Value;
use dxschema_runtime::{Container, ContainerBuf, RawPart};

use super::pairing::Pairing;
use super::report::{Report, Topic};
use super::{Options, fields};
use crate::model;
use crate::schemas::Budget;

pub fn compare(old: &Container<'_>, new: &Container<'_>, options: &Options, report: &mut Report) {
    let (before, after): (Vec<_>, Vec<_>) = (old.parts().collect(), new.parts().collect());
    let pairing = Pairing::new(before.len(), after.len())
        .by(&before, &after, |part| Some((part.tag(), part.data())))
        .by(&before, &after, |part| Some(part.tag()));
    let mut changed = Vec::new();
    for (part, partner) in before.iter().zip(pairing.partners()) {
        match partner.map(|at| &after[at]) {
            Some(other) if other.data() == part.data() => {}
            Some(other) => changed.push((part, other)),
            None => presence(part, "removed", report),
        }
    }
    pairing.added().for_each(|at| presence(&after[at], "added", report));

    // The program goes first, because other parts follow from it.
    changed.sort_by_key(|(part, _)| !PartType::from(part.tag()).holds_program());
    let mut budget = Budget::new(&options.schemas);
    for (old, new) in changed {
        let models = budget.decode(old).and_then(|before| Ok(before.zip(budget.decode(new)?)));
        let as_bytes = || format!("part {} {}", old.tag(), fields::run(old.data(), new.data()));
        match models {
            Ok(Some((before, after))) if before.schema().name() == after.schema().name() => {
                if !model::mean_the_same(before.model(), after.model()) {
                    models_of(&before, &after, options.all, report);
                } else if [before, after].iter().any(AnyPart::has_unknown_content) {
                    report.add(Topic::Parts, [as_bytes()]);
                } else {
                    report.layouts.push(format!("inside {}", old.tag()));
                }
            }
            Ok(_) => report.add(Topic::Parts, [as_bytes()]),
            Err(error) => {
                report.add(Topic::Parts, [format!("{}; it is compared as bytes because of {error}", as_bytes())])
            }
        }
    }
    if !pairing.partners().iter().flatten().is_sorted() {
        report.layouts.push("the order of the parts".to_owned());
    }
    around_parts(&ContainerBuf::from(*old), &ContainerBuf::from(*new), report);
}

fn presence(part: &RawPart<'_>, verb: &str, report: &mut Report) {
    let kind = PartType::from(part.tag());
    if kind == PartType::RTS0 && report.explains(Topic::RootSignature) {
        return;
    }
    let description = kind.description().map(|text| format!(" ({text})")).unwrap_or_default();
    report.add(Topic::Parts, [format!("part {}{description} was {verb}", part.tag())]);
}

fn models_of(old: &AnyPart, new: &AnyPart, lists_all: bool, report: &mut Report) {
    let (Value::Record(before), Value::Record(after)) = (old.model().value(), new.model().value()) else { return };
    let (tag, mut is_echo) = (old.context.tag, false);
    for ((field, before), (_, after)) in model::fields(before).zip(model::fields(after)) {
        let is_code = PartType::from(tag).holds_program() && matches!(field.name, "bitcode" | "tokens");
        let mut changes = Vec::new();
        let path = if is_code { "the program's code".to_owned() } else { format!("{tag} {}", field.name) };
        fields::changes(&path, before, after, &mut changes);
        if is_code {
            report.explain(Topic::Code, changes);
        } else if lists_all || !repeats(old, field.name).iter().any(|&topic| report.explains(topic)) {
            report.add(Topic::Parts, changes);
        } else {
            is_echo |= !changes.is_empty();
        }
    }
    report.echoes.extend(is_echo.then(|| tag.to_string()));
}

/// The topics whose changes show in a field of a part. A part that is not listed is always compared in full.
fn repeats(part: &AnyPart, field: &str) -> &'static [Topic] {
    use Topic::*;
    let kind = PartType::from(part.context.tag);
    match (kind, field) {
        (_, "tail" | "info_tail" | "other_sections") => &[],
        (_, "kind" | "program_type" | "major_version" | "minor_version" | "dxil_minor_version")
            if kind == PartType::RDEF || kind.holds_program() || part.downcast_ref::<Program>().is_some() =>
        {
            &[Target]
        }
        _ if kind.signature().is_some() => &[Signatures],
        (PartType::SFI0, _) => &[Features],
        (PartType::RTS0, _) => &[RootSignature],
        (PartType::PSV0 | PartType::RDEF, "bindings" | "buffers") | (PartType::RDAT, "resources") => &[Bindings],
        (PartType::PSV0, "inputs" | "outputs" | "patch_or_primitive" | "input_vectors" | "output_vectors") => {
            &[Signatures]
        }
        (PartType::PSV0, "stage" | "entry_name") => &[Target],
        (PartType::PSV0, "stage_info" | "stage_extra") => &[Target, Settings, Signatures],
        (PartType::PSV0, "num_threads" | "min_wave_lanes" | "max_wave_lanes") => &[Settings],
        (PartType::PSV0, "uses_view_id") => &[Features],
        (PartType::PSV0, _) if field.starts_with("view_id_") || field.contains("_to_") => &[Signatures, Code],
        (PartType::RDAT, _) => &[Bindings, Settings, Signatures, Library],
        (PartType::STAT, "bitcode") => &[Code, Bindings],
        (PartType::STAT | PartType::ILDB | PartType::AON9, _) | (PartType::HASH, "digest") => &[Code],
        _ => &[],
    }
}

fn around_parts(old: &ContainerBuf, new: &ContainerBuf, report: &mut Report) {
    let version = |file: &ContainerBuf| format!("{}.{}", file.major_version, file.minor_version);
    if version(old) != version(new) {
        report
            .add(Topic::Parts, [format!("the container's version changed from {} to {}", version(old), version(new))]);
    }
    if old.trailing != new.trailing {
        let how = fields::run(&old.trailing, &new.trailing);
        report.add(Topic::Parts, [format!("the data past the container's stated size {how}")]);
    }
    let gaps = |file: &ContainerBuf| -> Vec<_> {
        let gaps = file.parts.iter().filter(|part| !part.gap.is_empty());
        gaps.map(|part| (part.tag, part.gap.clone())).collect()
    };
    if gaps(old) != gaps(new) || old.slack != new.slack || old.file_order != new.file_order {
        report.layouts.push("the places of the parts".to_owned());
    }
}
