//! Reads and rewrites real containers by way of the models.

use std::collections::{BTreeMap, BTreeSet};

use dxschema_runtime::container::PartType;
use dxschema_runtime::part::{AnyPart, Context, Layout};
use dxschema_runtime::runtime_data::RuntimeData;
use dxschema_runtime::visit::{Value, same};
use dxschema_runtime::{Container, ContainerBuf, DigestKind, Part};

fn layout_of(part: &AnyPart) -> &Layout {
    let Value::Record(record) = part.model().value() else { panic!("a part is a record") };
    let last: &dyn std::any::Any = record.field(record.fields().len() - 1).unwrap();
    last.downcast_ref().unwrap()
}

fn for_each_model(mut test: impl FnMut(&str, &[u8], AnyPart)) {
    let mut count = 0;
    for (path, bytes) in corpus::containers() {
        for raw in Container::parse(&bytes).unwrap().parts() {
            let place = format!("{} {}", path.display(), raw.tag());
            match raw.decode_any() {
                Ok(Some(part)) => test(&place, raw.data(), part),
                Ok(None) => continue,
                Err(error) => panic!("{place}: {error}"),
            }
            count += 1;
        }
    }
    assert!(count > 100);
}

#[test]
fn every_container_is_rebuilt_exactly_from_its_models() {
    for (path, bytes) in corpus::containers() {
        let container = Container::parse(&bytes).unwrap();
        assert_ne!(container.digest_kind(), DigestKind::Wrong, "{}", path.display());
        let mut rebuilt = ContainerBuf::from(container);
        for (raw, part) in container.parts().zip(&mut rebuilt.parts) {
            if let Some(model) = raw.decode_any().unwrap_or_else(|error| panic!("{}: {error}", path.display())) {
                part.data = model.encode().unwrap();
            }
        }
        assert!(rebuilt.to_bytes().unwrap() == bytes, "{}", path.display());
    }
}

#[test]
fn no_common_part_is_left_as_bytes() {
    let described = "DXIL ILDB ILDN STAT SFI0 HASH ISG1 OSG1 PSG1 ISGN OSGN OSG5 PCSG PSV0 RTS0 RDAT RDEF SHDR SHEX IFCE \
                     VERS SRCI PRIV";
    let mut unseen: BTreeSet<String> = described.split_whitespace().map(str::to_owned).collect();
    for (path, bytes) in corpus::containers() {
        for raw in Container::parse(&bytes).unwrap().parts().filter(|raw| described.contains(&raw.tag().to_string())) {
            assert!(raw.schema().is_some(), "{} {}", path.display(), raw.tag());
            unseen.remove(&raw.tag().to_string());
        }
    }
    if !unseen.is_empty() {
        assert!(corpus::whole_corpus().is_none(), "no container has {unseen:?}");
        corpus::skipped(&format!("DXSCHEMA_CORPUS for {unseen:?}"));
    }
}

#[test]
fn what_no_field_claims_is_only_padding() {
    for_each_model(|place, _, part| {
        // A preview of DXC wrote node tables that no release describes, and their strings are in the pools.
        if part.has_unknown_content() {
            return assert!(place.contains("LibRayMarch-7195cda"), "{place} has unknown content");
        }
        for filler in &layout_of(&part).filler {
            assert!(filler.bytes.len() <= 4, "{place}: {filler:?}");
        }
    });
}

#[test]
fn a_fresh_layout_keeps_the_meaning_and_is_mostly_the_compilers_own() {
    let mut reproduced = BTreeMap::<PartType, (usize, usize)>::new();
    for_each_model(|place, data, mut part| {
        part.compact();
        let fresh = part.encode().unwrap_or_else(|error| panic!("{place}: {error}"));
        let mut again = part.schema().decode(&fresh, part.context).unwrap_or_else(|error| panic!("{place}: {error}"));
        again.compact();
        assert!(same(part.model(), again.model()), "{place}");
        let (exact, all) = reproduced.entry(part.context.tag.into()).or_default();
        (*exact, *all) = (*exact + usize::from(fresh == data), *all + 1);
    });
    println!("{reproduced:?}");
    for tag in [PartType::DXIL, PartType::PSV0, PartType::RTS0] {
        assert_eq!(reproduced[&tag].0, reproduced[&tag].1, "{tag}");
    }
}

#[test]
fn no_rule_finds_an_error_in_a_real_part() {
    for_each_model(|place, _, part| {
        let errors: Vec<_> = part.check().into_iter().filter(|finding| finding.is_error()).collect();
        assert_eq!(errors, [], "{place}");
    });
}

#[test]
fn a_repeated_section_never_takes_the_place_of_an_empty_first_one() {
    // Two tables of resources: an empty one, and one that claims a row and has none.
    let data: Vec<u8> = [16, 2, 16, 32, 3, 8, 0, 32, 3, 8, 1, 32].into_iter().flat_map(u32::to_le_bytes).collect();
    let mut part = RuntimeData::decode(&data, Context::new(PartType::RDAT)).unwrap();
    assert_eq!(part.encode().unwrap(), data);
    part.compact();
    assert_eq!(part.encode().unwrap_err().field(), "other_sections");
}
