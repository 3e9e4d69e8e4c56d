//! The text of programs.

use dxschema_fxc::{Program, Style, is_listing, level9_listing};

use crate::{parse, programs_in, tokens};

fn line(text: &str, style: Style) -> String {
    parse(&format!("ps_5_0\n{text}")).lines(style).next().unwrap()
}

#[test]
fn every_real_program_survives_an_exact_listing_and_has_no_error() {
    let whole = corpus::whole_corpus()
        .map(|_| [corpus::corpus_files("public", &["dxbc"]), corpus::case_files("fxc", &["dxbc"])].concat());
    let own = corpus::files_below(&corpus::fixtures().join("fxc"), &["dxbc"]);
    for (name, data) in programs_in(whole.into_iter().flatten().chain(own)) {
        let program = Program::read(&data).unwrap();
        let listing = program.listing(Style::Exact);
        assert!(parse(&listing).to_bytes().unwrap() == data, "{name}");
        assert!(!listing.contains("raw 0x"), "{name}");
        let usual = program.listing(Style::Fxc);
        for listing in [&usual, &listing] {
            assert!(
                Program::parse_edited(listing, std::slice::from_ref(&program)).unwrap()[0].to_bytes().unwrap() == data,
                "{name}"
            );
        }
        assert!(parse(&usual).listing(Style::Fxc).replace("0.000000", "0") == usual.replace("0.000000", "0"), "{name}");
        assert!(!program.check().iter().any(|finding| finding.is_error()), "{name}: {:?}", program.check());
    }
}

#[test]
fn an_instruction_decides_how_its_numbers_are_spelled() {
    for (text, usual, exact) in [
        ("add r0.x, r0.x, l(2)", "l(2.000000)", "l(2.000000)"),
        ("add r0.x, r0.x, l(0.33333334)", "l(0.333333)", "l(0.33333334)"),
        ("add r0.x, r0.x, l(0x00000001)", "l(0.000000)", "l(1e-45)"),
        (
            "add r0.x, r0.x, l(1.#INF00, -1.#IND00, 0xffffffff, -0.0)",
            "l(1.#INF00, -1.#IND00, -1.#QNAN0, -0.000000)",
            "l(0x7f800000, 0xffc00000, 0xffffffff, -0.000000)",
        ),
        ("iadd r0.x, r0.x, l(10000, 10001, -10000, -10001)", "l(10000, 0x00002711, -10000, 0xffffd8ef)", ""),
        ("and r0.x, r0.x, l(1.0)", "l(0x3f800000)", ""),
        ("mov r0.x, l(0, 1.5, -1, 0x007fffff)", "l(0,1.500000,-1,0x007fffff)", ""),
        ("mov r0.x, l(0x00800000)", "l(0.000000)", "l(1.1754944e-38)"),
        ("dmov r0.xy, d(0.1, 1e-300)", "d(0.100000l, 0.000000l)", "d(0.100000l, 1e-300l)"),
    ] {
        assert!(line(text, Style::Fxc).ends_with(usual), "{}", line(text, Style::Fxc));
        let printed = line(text, Style::Exact);
        assert!(printed.ends_with(if exact.is_empty() { usual } else { exact }), "{printed}");
    }
}

#[test]
fn a_source_of_the_results_type_shows_the_precision_that_it_is_converted_to() {
    for text in [
        "mad r0.x {min16f}, r1.x {def32 as min16f}, |r2.x {min16f}|, l(1.000000) {def32 as min16f}",
        "movc r0.x, r1.x {min16u}, r2.x {min2_8f as def32}, r3.x",
        "itof r0.x, r1.x {min16i}",
        "sincos null, r0.x {min16f}, r1.x {def32 as min16f}",
    ] {
        assert_eq!(line(text, Style::Fxc), text);
    }
}

#[test]
fn a_message_cannot_disturb_the_terminal() {
    let text = r#"printf "\x1b[2J "a" \\ \xc3\xa9\n", r0.x"#;
    assert_eq!(line(&text.replace(r"\xc3\xa9", "é"), Style::Fxc), text);
}

#[test]
fn text_as_people_save_it_gives_the_same_words() {
    let clean = "ps_5_0\ndcl_immediateConstantBuffer { { 1, 2, 3, 4},\n{ 5, 6, 7, 8} }\nmul_sat r0.xyzw, cb0[r1.x + 0].xyyy, l(0.5)\nret\n";
    for variant in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{FEFF}// header\n\n{}", clean.trim_end()),
        clean.replace('\n', " \t// a, \"comment\"\n#line 3 \"a.hlsl\"\n"),
        clean.replace(", ", "\u{A0},/* one\n two */").replace(" + 0", ""),
        clean.to_uppercase(),
        clean.replace("r0.xyzw", "r0").replace(".xyyy", ".xy").replace("0.5", "5e-1f"),
        clean.replace("\nmul", "\n  0  0x00000030: mul"),
        format!("    ps_2_0\n    texld r0, t0, s0\n\n// approximately 1 instruction slot used\n{clean}"),
    ] {
        assert!(is_listing(&variant), "{variant}");
        assert_eq!(tokens(&variant), tokens(clean), "{variant}");
    }
    assert!(!is_listing("; Input signature:\ntarget triple = \"dxil-ms-dx\""));
}

#[test]
fn the_spellings_of_published_listings_are_accepted() {
    for (published, usual) in [
        ("case 1", "case l(1)"),
        ("dcl_hs_max_tessfactor 64.f", "dcl_hs_max_tessfactor l(64.000000)"),
        ("mul r0.x, r0.x, l(64.f); // twice", "mul r0.x, r0.x, l(64.0)"),
        (
            "min r0, r0, l(1.#INF0000, -1.#INF, -1.#IND0000, 1.00000000)",
            "min r0, r0, l(0x7f800000, 0xff800000, 0xffc00000, 1)",
        ),
        ("call l3 ;", "call label3"),
    ] {
        assert_eq!(tokens(&format!("hs_5_0;\n{published}")), tokens(&format!("hs_5_0\n{usual}")));
    }
}

#[test]
fn the_spellings_of_older_versions_are_accepted() {
    assert_eq!(tokens("ps_4_0\n ld(1,0,0) r0, r0, t0"), tokens("ps_4_0\n ld_aoffimmi(1,0,0) r0, r0, t0"));
    assert_eq!(tokens("ps_4_0\n dcl_input_ps_sgv v1.x, primitive_id"), [0x0400_0063, 0x0010_1012, 1, 7]);
}

#[test]
fn indentation_ends_where_direct3d_ends_nesting() {
    let program = parse(&format!("ps_5_0\n{}", "loop\n".repeat(100)));
    assert_eq!(program.lines(Style::Fxc).last().unwrap(), format!("{:128}loop ", ""));
}

#[test]
fn a_direct3d_9_program_has_its_source_lines_and_variables() {
    let [file, lines, variable, write, name, entry] = [40, 44, 68, 88, 100, 104];
    let debug = [
        &[u32::from_le_bytes(*b"DBUG"), 40, entry, 0, 1, file, 3, lines, 1, variable, entry, name][..],
        &[7, 120, 9, 136, 20, 152],
        &[0, name, 0, 1, write, 1, 0x0005_0004, !0, u32::from(b'a'), u32::from(b'm')],
    ];
    let moves = [0x0300_0001, 0x8003_0000, 0xA01B_2002, 0xB000_0000].repeat(3);
    let words = [&[0xFFFE_0201, 28 << 16 | 0xFFFE], &debug.concat()[..], &moves, &[0xFFFF]].concat();
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let own = "    mov r0.xy, c2[a0.x].wzyx";
    let expected = format!(
        "    vs_2_x\n\n#line 7 \"a\"\n{own}\n{own}  // ::a<4,5>\n\n#line 20\n{own}\n\n// approximately 3 instruction slots used\n"
    );
    assert_eq!(level9_listing(&bytes).unwrap(), expected);
    assert_eq!(level9_listing(&bytes[..128]).unwrap_err().to_string(), "the instruction at token 30 lacks an operand");
}
