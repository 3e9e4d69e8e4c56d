//! Files that other programs wrote (see `../files/README.md`), and other programs' verdicts on our edits of them.

use dxschema::Record;
use dxschema_formats::{gltf, png, truetype, wasm, zip};

use crate::{ask, damage_is_refused_or_kept};

/// The model of `bytes`, which has no findings and gives them back, also when they are damaged.
#[track_caller]
fn read<T: Record>(bytes: &[u8]) -> T {
    let model = T::decode(bytes).unwrap();
    assert_eq!((model.encode().unwrap(), model.check()), (bytes.to_vec(), Vec::new()));
    damage_is_refused_or_kept::<T>(bytes);
    model
}

/// The bytes of an edited model, which read back without findings.
#[track_caller]
fn written<T: Record>(model: &T) -> Vec<u8> {
    let bytes = model.encode().unwrap();
    assert_eq!(T::decode(&bytes).unwrap().check(), []);
    bytes
}

#[track_caller]
fn assert_says(printed: Option<String>, phrases: &[&str]) {
    let Some(printed) = printed else { return };
    assert!(phrases.iter().all(|phrase| printed.contains(phrase)), "{printed}");
}

const PNG: &[u8] = include_bytes!("../files/dot.png");

#[test]
fn png_gets_new_lengths_and_crcs() {
    let mut image: png::Image = read(PNG);
    assert_eq!(image.chunks[0].body.as_header().map(|it| (it.width, it.colour)), Some((4, png::Colour::INDEXED)));
    assert!(
        image.chunks.iter().any(|it| it.body.as_compressed_text().is_some_and(|it| it.text == "A dot, a dot, a dot."))
    );
    image.set_note("Title", "A much longer title");
    image.set_note("Description", "Another one");
    image.set_note("Comment", "New");
    assert_says(ask(&["pngcheck", "-t", "@"], "a.png", &written(&image)), &["A much longer title", "Comment", "OK"]);
}

#[test]
fn a_wrong_crc_is_a_finding_and_lasts_until_its_chunk_changes() {
    let mut damaged = PNG.to_vec();
    damaged[32] ^= 1;
    let mut image = png::Image::decode(&damaged).unwrap();
    let findings = image.check();
    assert_eq!((findings.len(), findings[0].rule, &findings[0].field[..]), (1, "checksum-wrong", "chunks[0].crc"));
    assert_eq!(image.encode().unwrap(), damaged);
    let png::Body::Header(header) = &mut image.chunks[0].body else { panic!("the header is first") };
    header.interlace = 1;
    written(&image);
}

#[test]
fn zip_gets_new_sizes_crcs_and_offsets_in_both_headers() {
    for bytes in [&include_bytes!("../files/notes.zip")[..], include_bytes!("../files/notes_python.zip")] {
        let mut archive: zip::Archive = read(bytes);
        assert_eq!(archive.content("long.txt"), Some("again and ".repeat(40).as_bytes()));
        archive.insert("short.txt", b"no longer so short");
        archive.insert("long.txt", "and then ".repeat(500).as_bytes());
        archive.insert("new.txt", b"added");
        let edited = written(&archive);
        assert_says(ask(&["unzip", "-t", "@"], "a.zip", &edited), &["No errors detected"]);
        assert_says(ask(&["unzip", "-p", "@"], "a.zip", &edited), &["no longer so short", "and then and", "added"]);
        archive.directory.comment = "PK\x05\x06, as if another archive ended here".into();
        assert!(archive.encode().unwrap_err().reason().contains("would not find it"));
    }
}

#[test]
fn webassembly_gets_wider_sizes() {
    let name = "x".repeat(200);
    for bytes in [&include_bytes!("../files/add.wasm")[..], include_bytes!("../files/add_padded.wasm")] {
        let mut module: wasm::Module = read(bytes);
        let imports = module.sections.iter().find_map(|section| section.content.as_imports()).unwrap();
        assert_eq!(imports[1].item.as_memory().map(|limits| (limits.least, limits.most)), Some((1, Some(300))));
        module.rename_export("add", &name);
        let edited = written(&module);
        assert_says(ask(&["wasm-validate", "@"], "a.wasm", &edited), &[]);
        assert_says(ask(&["wasm2wat", "@"], "a.wasm", &edited), &[&format!("(export \"{name}\"")]);
    }
}

#[test]
fn gltf_is_padded_with_spaces() {
    let mut asset: gltf::Asset = read(include_bytes!("../files/triangle.glb"));
    let json = asset.json_mut().unwrap();
    let mut text = json.to_string().trim_end().replace("Triangle", "A renamed triangle");
    while text.len() % 4 != 1 {
        text.insert(1, ' ');
    }
    *json = text.as_str().into();
    let edited = written(&asset);
    assert_eq!(edited[8..16], [edited.len(), text.len() + 3].map(|size| (size as u32).to_le_bytes()).concat());
    assert_eq!(&edited[20 + text.len()..][..3], b"   ");
    assert_says(ask(&["assimp", "info", "@"], "a.glb", &edited), &["A renamed triangle"]);
}

#[test]
fn truetype_gets_new_offsets_and_checksums() {
    let mut font: truetype::Font = read(include_bytes!("../files/block.ttf"));
    font.rename_family("A Longer Family Name");
    let edited = written(&font);
    let words = edited.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word));
    assert_eq!((words.fold(0, u32::wrapping_add), edited.len() % 4), (0xB1B0_AFBA, 0));
    assert_says(ask(&["ots-sanitize", "@"], "a.ttf", &edited), &["successfully"]);
    assert_says(ask(&["ttx", "-t", "name", "-o", "-", "@"], "a.ttf", &edited), &["A Longer Family Name"]);
}
