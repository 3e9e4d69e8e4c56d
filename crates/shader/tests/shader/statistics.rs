//! What follows an edit of the program, and what survives it: `HASH`, and the names, members and marks in `STAT`.

use dxschema_reflect::counters::Counters;
use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_shader::dxil::Module;
use dxschema_shader::{Reflection, Shader};

use crate::{bitcode_of, case, fixture, valid_shaders};

fn edited(shader: &Shader, changes: &[(&str, &str)]) -> Shader {
    let listing = changes.iter().fold(shader.disassemble().unwrap(), |listing, (from, to)| {
        assert!(listing.contains(from), "no `{from}` in {listing}");
        listing.replace(from, to)
    });
    shader.with_program(&listing).unwrap()
}

fn unused() -> Shader {
    Shader::parse(&case("defaults/unused.dxil")).unwrap()
}

fn marks(shader: &Shader) -> Vec<Option<bool>> {
    shader.reflect().unwrap().buffers[0].members.iter().map(|member| member.used).collect()
}

fn statistics(shader: &Shader) -> Module {
    let container = shader.container().unwrap();
    Module::read(container.part(PartType::STAT).unwrap().view::<Program>().unwrap().bitcode).unwrap()
}

#[test]
fn a_stale_hash_is_replaced() {
    let file = case("defaults/stale_hash.dxil");
    let shader = Shader::parse(&file).unwrap();
    assert_eq!(shader.validate()[0].rule, "hash-mismatch");
    assert_eq!(shader.with_program(bitcode_of(&file)).unwrap().validate(), []);
}

/// The listing is that of `ILDB`, whose annotations lack the template arguments that those in `STAT` have.
#[test]
fn an_unchanged_listing_with_debug_information_keeps_the_statistics() {
    let shader = Shader::parse(&case("operations/debug_enums_bit_fields.dxil")).unwrap();
    let [before, after] = [&shader, &edited(&shader, &[])].map(|shader| statistics(shader).listing().unwrap());
    assert_eq!(before, after);
}

#[test]
fn the_marks_follow_what_the_code_reads() {
    let (first, second) = ("%dx.types.Handle %1, i32 0)", "%dx.types.Handle %1, i32 1)");
    assert_eq!(marks(&unused()), [Some(true), Some(false)]);
    let other = edited(&unused(), &[(first, second)]);
    assert_eq!(marks(&other), [Some(false), Some(true)]);
    assert_eq!(marks(&edited(&other, &[(second, first)])), [Some(true), Some(false)]);
}

#[test]
fn the_counters_follow_the_code() {
    let negated = edited(&unused(), &[("  ret void", "  %minus = fsub float 0.0, %6\n  ret void")]);
    let stored = Counters::stored(&statistics(&negated)).unwrap().unwrap();
    assert!(stored == Counters::of(negated.module().unwrap()) && stored != Counters::of(unused().module().unwrap()));
}

#[test]
fn names_and_members_survive_another_thread_group() {
    let shader = Shader::parse(&fixture("pipelines/blur_cs")).unwrap();
    let before = shader.reflect().unwrap();
    let [x, y, z] = before.entry_points[0].thread_group.unwrap();
    let smaller = edited(&shader, &[(&format!("!{{i32 {x}, i32 {y}, i32 {z}}}"), "!{i32 2, i32 3, i32 1}")]);
    let after = smaller.reflect().unwrap();
    assert_eq!((after.entry_points[0].thread_group, &smaller.notes().dropped), (Some([2, 3, 1]), &vec![]));
    assert!(!before.buffers.is_empty() && (&after.bindings, &after.buffers) == (&before.bindings, &before.buffers));
}

#[test]
fn they_survive_a_new_binding_and_one_that_moves() {
    let moved = [("!\"\", i32 0, i32 0, i32 1, i32 32, null}", "!\"\", i32 3, i32 0, i32 1, i32 32, null}")];
    let added = [
        (
            "!4 = !{null, null, !5, null}",
            "!4 = !{null, null, !5, !90}\n!90 = !{!91}\n!91 = !{i32 0, %Raw* undef, !\"extra\", i32 0, i32 7, i32 1, i32 0, null}",
        ),
        ("%Paint = type", "%Raw = type { i32 }\n%Paint = type"),
    ];
    let places = |shader: &Reflection| -> Vec<String> {
        shader.bindings.iter().map(|it| format!("{} {} {}", it.name, it.register, it.space)).collect()
    };
    for (changes, expected) in [(&moved[..], &["Paint 0 3"][..]), (&added, &["Paint 0 0", "extra 7 0"])] {
        let after = edited(&unused(), changes).reflect().unwrap();
        assert_eq!(places(&after), expected);
        assert_eq!(after.buffers, unused().reflect().unwrap().buffers);
    }
}

#[test]
fn members_that_the_program_names_itself_win() {
    let annotations = "!dx.typeAnnotations = !{!90}\n!90 = !{i32 0, %Paint undef, !91}\n!91 = !{i32 32, !92, !93}
        !92 = !{i32 6, !\"near\", i32 3, i32 0, i32 7, i32 9}\n!93 = !{i32 6, !\"far\", i32 3, i32 16, i32 7, i32 9}\n!dx.version";
    let after = edited(&unused(), &[("!dx.version", annotations)]);
    let reflection = after.reflect().unwrap();
    assert_eq!((&*reflection.buffers[0].name, &*reflection.buffers[0].members[1].name), ("Paint", "far"));
    assert_eq!(marks(&after), [Some(true), Some(false)]);
}

#[test]
fn members_of_a_type_that_changed_are_not_kept() {
    let after = edited(&unused(), &[("{ <4 x float>, <4 x float> }", "{ <4 x i32>, <4 x float> }")]);
    assert!(after.reflect().unwrap().members_missing);
}

/// Renaming the entry point makes `STAT` take every record from the program.
#[test]
fn every_shader_keeps_its_reflection() {
    let mut count = 0;
    for (path, file) in valid_shaders() {
        let shader = Shader::parse(&file).unwrap();
        let before = shader.reflect().unwrap();
        let (Some(PartType::STAT), Some(entry)) = (before.source, before.entry_point()) else { continue };
        let listing =
            shader.module().unwrap().listing().unwrap().replace(&format!("!\"{}\"", entry.name), "!\"other\"");
        let after = shader.with_program(&listing).unwrap().reflect().unwrap();
        assert_eq!(after.entry_points[0].name, "other", "{path:?}");
        assert_eq!(
            (&after.bindings, &after.buffers, &after.records),
            (&before.bindings, &before.buffers, &before.records),
            "{path:?}"
        );
        count += 1;
    }
    assert!(count > 20);
}
