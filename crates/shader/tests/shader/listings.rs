//! `disassemble` beside what DXC printed.

use dxschema_runtime::container::PartType;
use dxschema_runtime::program::Program;
use dxschema_runtime::signature::SignaturePart;
use dxschema_runtime::{Container, ContainerBuf};
use dxschema_shader::assemble::assemble_listing;
use dxschema_shader::listing::{self, Options};

use crate::{case, errors, fixture, module_text, text, valid_shaders};

#[test]
fn every_listing_of_dxc_is_reproduced() {
    for path in corpus::case_files("listings", &["ll"]) {
        let relative = path.strip_prefix(corpus::cases().join("listings")).unwrap();
        let candidates = [corpus::cases(), corpus::corpus()].map(|root| root.join(relative));
        let candidates = candidates.iter().flat_map(|stem| ["dxil", "dxbc", "pdb"].map(|it| stem.with_extension(it)));
        let file = candidates.filter_map(|path| std::fs::read(path).ok()).next().expect("a listing has its container");
        let (ours, theirs) = (text(&file), std::fs::read_to_string(&path).unwrap());
        let difference = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs);
        assert!(ours == theirs, "{}: {difference:#?}", path.display());
    }
}

#[test]
fn a_listing_assembles_to_a_valid_shader_with_the_same_module() {
    for (path, file) in valid_shaders() {
        let assembled = assemble_listing(&text(&file)).unwrap().bytes;
        assert_eq!(errors(&assembled, true), [""; 0], "{}", path.display());
        assert!(module_text(&assembled) == module_text(&file), "{}", path.display());
    }
}

#[test]
fn a_mistake_in_the_metadata_has_its_place_in_the_listing() {
    let mistaken = text(&fixture("pipelines/lit_ps")).replace("!{!\"ps\",", "!{!\"pixel\",");
    let error = assemble_listing(&mistaken).unwrap_err().cause::<dxschema_dxil::ParseError>().cloned().unwrap();
    assert!(mistaken[error.span()].starts_with("{!\"pixel\", i32 6,") && mistaken[error.span()].ends_with('}'));
    assert_eq!(error.message(), "\"pixel\" is not a known profile");
    assert_eq!(assemble_listing("").unwrap_err().to_string(), "the module has no `dx.shaderModel`, so it is not DXIL");
}

#[test]
fn bitcode_a_part_and_a_pdb_are_printed_too() {
    let file = fixture("pipelines/lit_ps");
    let part = Container::parse(&file).unwrap().part(PartType::DXIL).unwrap();
    let bare = text(part.view::<Program>().unwrap().bitcode);
    assert_eq!(text(part.data()), bare);
    assert!(
        bare.contains("; Resource Bindings:") && !bare.contains("shader hash") && bare.ends_with(&module_text(&file))
    );

    let mut pdb = ContainerBuf::from(Container::parse(&fixture("stages/debug_embedded")).unwrap());
    pdb.remove(PartType::DXIL);
    assert!(text(&pdb.to_bytes().unwrap()).contains("!DICompileUnit("));
    let slim = listing::disassemble(
        &std::fs::read(corpus::fixtures().join("dxc/stages/debug_slim_pdb.pdb")).unwrap(),
        &Options::default(),
    );
    assert_eq!(slim.unwrap_err().to_string(), "the container has no program");
}

#[test]
fn a_function_is_found_by_its_name_in_the_source() {
    let file = case("operations/ray_hit_stages.dxil");
    let whole = text(&file);
    let mangled = whole.lines().find_map(|line| line.strip_prefix("define void @\"\\01?")).unwrap();
    let name = mangled.split('@').next().unwrap();
    let mut options = Options::default();
    options.function = Some(name.to_owned());
    let one = listing::disassemble(&file, &options).unwrap();
    assert!(whole.contains(&one) && one.matches("define ").count() == 1 && one.contains(mangled));

    options.function = Some(format!("{name}x"));
    assert!(
        listing::disassemble(&file, &options).unwrap_err().to_string().ends_with(&format!("did you mean `{name}`?"))
    );
}

#[test]
fn the_header_stays_comment_whatever_the_parts_hold() {
    let file = fixture("pipelines/lit_vs");
    let container = Container::parse(&file).unwrap();
    let mut inputs: SignaturePart = container.part(PartType::ISG1).unwrap().decode().unwrap();
    inputs.elements[0].name = "A\n@x\u{1b}".into();
    let mut edited = ContainerBuf::from(container);
    edited.set_as(PartType::ISG1, &inputs).unwrap();
    edited
        .set_data(PartType::STAT, [&container.part(PartType::STAT).unwrap().data()[..40], &vec![0xFF; 9000]].concat());
    let edited = edited.to_bytes().unwrap();
    let listing = text(&edited);
    let header = listing.strip_suffix(&module_text(&file)).unwrap();
    assert!(header.lines().all(|line| line.starts_with(';')));
    assert!(header.contains(r"; A\n@x\u{1b} ") && header.contains("; not described: STAT: "), "{header}");
}
