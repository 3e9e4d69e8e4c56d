//! Containers inside other files.

use corpus::cases;
use dxschema_runtime::ContainerBuf;
use dxschema_text::scan;

fn report(name: &str) -> Vec<u8> {
    std::fs::read(cases().join("reports/files").join(name)).unwrap()
}

/// The array, offset, depth and size of each, with no size for a damaged one.
fn places(file: &[u8]) -> Vec<(Option<String>, usize, usize, Option<usize>)> {
    scan::containers(file).map(|it| (it.array, it.offset, it.depth, it.bytes.ok().map(|bytes| bytes.len()))).collect()
}

#[track_caller]
fn assert_holds(header: &[u8], name: &str, shader: &[u8]) {
    let found: Vec<_> = scan::containers(header).map(|found| (found.array, found.bytes.unwrap().to_vec())).collect();
    assert!(found == [(Some(name.to_owned()), shader.to_vec())], "{:?} in {}", places(header), header.escape_ascii());
}

#[test]
fn dxcs_header_is_read_however_it_is_saved() {
    let (header, shader) = (String::from_utf8(report("embedded.h")).unwrap(), report("unused_constant.dxil"));
    let name = header.split("[] =").next().unwrap().rsplit(' ').next().unwrap();
    let windows = format!("\u{feff}{}", header.replace('\n', "\r\n"));
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|order| windows.encode_utf16().flat_map(order).collect());
    let commented = header.replace(",\n", ", // }, 7\n /* , */ ").replace('\n', "\r");
    for saved in [header.clone().into_bytes(), windows.into_bytes(), little, big, commented.into_bytes()] {
        assert_holds(&saved, name, &shader);
    }
}

#[test]
fn arrays_of_other_tools_are_read() {
    let shader = report("unused_constant.dxil");
    let listed = |spell: fn(u8) -> String| shader.iter().map(|&byte| spell(byte)).collect::<Vec<_>>().join(",");
    let words = shader.as_chunks().0.iter().map(|word| format!("{:#010x}UL,", u32::from_le_bytes(*word)));
    for header in [
        format!("#endif\n\nconst BYTE code[] =\n{{\n{}\n}};", listed(|byte| format!("{byte:4}"))),
        format!(
            "int a[] = {{1}}; static const signed char code[SIZE]={{{},}};",
            listed(|byte| (byte as i8).to_string())
        ),
        format!("constexpr std::array<uint8_t, 9> code{{{{ {} }}}};", listed(|byte| format!("0{byte:o}u"))),
        format!("static const DWORD code[] = {{ \\\n{} }};", words.collect::<String>()),
    ] {
        assert_holds(header.as_bytes(), "code", &shader);
    }
}

#[test]
fn an_archive_is_searched_at_every_offset_and_past_damage() {
    let shader = report("unused_constant.dxil");
    let size = shader.len();
    let archive = [b"DXBC?", &shader[..40], b"x", &shader, &shader, &shader[..size - 1]].concat();
    let expected = [(5, None), (46, Some(size)), (46 + size, Some(size)), (46 + 2 * size, None)];
    assert_eq!(places(&archive), expected.map(|(offset, size)| (None, offset, 0, size)));
}

#[test]
fn containers_are_found_inside_others_but_not_without_end() {
    let mut file = ContainerBuf::new().to_bytes().unwrap();
    for _ in 0..100 {
        let mut outer = ContainerBuf::new();
        outer.set_data(b"FX10", file);
        file = outer.to_bytes().unwrap();
    }
    let expected: Vec<_> = (0..=4).map(|depth| (None, 44 * depth, depth, Some(file.len() - 44 * depth))).collect();
    assert_eq!(places(&file), expected);
}
