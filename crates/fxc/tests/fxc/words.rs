//! The words that instructions are, by Direct3D's description of the format.

use dxschema_fxc::{Opcode, Operation, Program, Reader, Style};

use crate::{parse, part, tokens};

#[test]
fn instructions_have_the_words_that_direct3d_describes() {
    let cases: &[(&str, &[u32])] = &[
        ("ps_5_0\n mov_sat r1.xz, -|v2.wzyx|", &[0x0600_2036, 0x0010_0052, 1, 0x8010_11B6, 0xC1, 2]),
        ("ps_5_0\n if_nz cb3[r4.y + 5].w", &[0x0604_001F, 0x0620_803A, 3, 5, 0x0010_001A, 4]),
        ("ps_5_0\n ineg [precise(y)] r0.y {min16i}, l(-2)", &[0x0610_0028, 0x8010_0022, 0x0001_0001, 0, 0x4001, !1]),
        ("ps_5_0\n dmov r0.xy, d(1.0l, 0l)", &[0x0800_00C7, 0x0010_0032, 0, 0x5002, 0, 0x3FF0_0000, 0, 0]),
        (
            "ps_5_0\n ld_aoffimmi_indexable(-8,7,1)(texture3d)(unorm,snorm,sint,uint) r0.x, r0.x, t1.xxxx",
            &[0x8A00_002D, 0x8002_F001, 0x8000_0142, 0x0010_C843, 0x0010_0012, 0, 0x0010_000A, 0, 0x0010_7006, 1],
        ),
        ("cs_5_0\n sync_ugroup_t", &[0x0100_28BE]),
        ("cs_5_0\n dcl_uav_structured_glc_opc u2, 12", &[0x0481_009E, 0x0011_E000, 2, 12]),
        (
            "ps_5_1\n dcl_constantbuffer CB1[2:*][3], dynamicIndexed, space=4",
            &[0x0700_0859, 0x0030_8E46, 1, 2, !0, 3, 4],
        ),
        ("ps_4_1\n dcl_resource_texture2dms(8) (float,float,float,float) t0", &[0x0408_2058, 0x0010_7000, 0, 0x5555]),
        ("gs_5_0\n dcl_inputprimitive patch12", &[0x0100_985D]),
        ("ps_5_0\n dcl_interface_dynamicindexed fp1[2][3] = {ft4}", &[0x0500_0892, 1, 3, 0x0002_0001, 4]),
        ("ps_5_0\n fcall fp1[r0.x + 0][3]", &[0x0600_0078, 3, 0x0421_3000, 1, 0x0010_000A, 0]),
        ("ps_5_0\n errorf \"abcd\", r1.x", &[0x2035, 11, 0x0020_0103, 1, 4, 1, 2, 0x0010_000A, 1, 0x6463_6261, 0]),
    ];
    for &(listing, words) in cases {
        assert_eq!(tokens(listing), words, "{listing}");
    }
}

#[test]
fn a_table_of_more_than_127_words_has_its_length_in_a_word_of_its_own() {
    let bodies: Vec<String> = (0..200).map(|id| format!("fb{id}")).collect();
    let listing = format!("ps_5_0\ndcl_function_table ft9 = {{{}}}\nret \n", bodies.join(", "));
    let words = tokens(&listing);
    assert_eq!(words[..5], [0x8000_0091, 204, 9, 200, 0]);
    assert_eq!(Program::read(&part(0x50, &words)).unwrap().listing(Style::Exact), listing);
}

#[test]
fn what_has_no_meaning_survives_the_model_and_an_exact_listing() {
    let cases: &[(&[u32], &str)] = &[
        (&[0x0300_0300, 1, 2], "raw 0x03000300, 0x00000001, 0x00000002"),
        (&[0x0006_3035, 3, 9], "raw 0x00063035, 0x00000003, 0x00000009"),
        (&[0x0035, 3, 9], "dcl_comment 0x00000009"),
        (&[0x0100_083E], "ret @ 0x0100083e"),
        (&[0x0200_003E, 0], "ret @ 0x0200003e, 0x00000000"),
        (&[0x8200_003E, 0x3F], "ret @ 0x8200003e, 0x0000003f"),
        (&[0x0400_004C, 0x0050_000A, 0, 5], "switch r5.x @ 0x0400004c, 0x0050000a, 0x00000000, 0x00000005"),
        (&[0x0200_004C, 0x000F_F00A], "raw 0x0200004c, 0x000ff00a // switch <255>.x"),
        (&[0x0100_F05D], "dcl_inputprimitive patch23 "),
        (&[0x0101_F85D], "dcl_inputprimitive 63 "),
    ];
    for &(words, line) in cases {
        let bytes = part(0x50, words);
        let program = Program::read(&bytes).unwrap();
        assert_eq!(program.to_bytes().unwrap(), bytes, "{line}");
        assert_eq!(program.listing(Style::Exact), format!("ps_5_0\n{line}\n"));
        assert_eq!(parse(&program.listing(Style::Exact)).to_bytes().unwrap(), bytes, "{line}");
    }
}

#[test]
fn so_do_spare_bits_of_the_version_and_words_after_the_end() {
    let bytes = [part(0xFFF0_1240, &[0x0100_003E]), 7u32.to_le_bytes().to_vec()].concat();
    let listing = Program::read(&bytes).unwrap().listing(Style::Exact);
    assert_eq!(listing, "lib_4_0 @ 0x00001200\nret \ntrailing 0x00000007\n");
    assert_eq!(parse(&listing).to_bytes().unwrap(), bytes);
}

#[test]
fn an_edit_wins_over_the_stored_words() {
    assert_eq!(tokens("ps_5_0\n switch r6.x @ 0x0400004c, 0x0050000a, 0, 5"), [0x0300_004C, 0x0010_000A, 6]);
    let mut program = Program::read(&part(0x50, &[0x0400_004C, 0x0050_000A, 0, 5])).unwrap();
    program.instructions[0].visit_operands_mut(|operand| operand.indices[0].offset = 6);
    assert_eq!(program.to_bytes().unwrap(), part(0x50, &[0x0300_004C, 0x0010_000A, 6]));
}

#[test]
fn an_unknown_opcode_survives_an_edit_around_it() {
    let mut program = Program::read(&part(0x50, &[0x0200_0400, 5, 0x0100_003E])).unwrap();
    assert_eq!(program.instructions[0].opcode(), Opcode::UNKNOWN);
    program.instructions.insert(0, Operation::Nop.into());
    assert_eq!(program.to_bytes().unwrap(), part(0x50, &[0x0100_003A, 0x0200_0400, 5, 0x0100_003E]));
}

#[test]
fn damage_is_refused_with_its_place() {
    let nested = [vec![0x0C00_004C], vec![0x0090_000A; 10], vec![0]].concat();
    let cases: &[(&[u32], &str)] = &[
        (&[0x0100_003E, 0x0500_0036], "the instruction at token 1 has an impossible length"),
        (&[0x0000_003E], "the instruction at token 0 has an impossible length"),
        (&[0x1835, 1], "the instruction at token 0 has an impossible length"),
        (&[0x0300_0036, 0x0010_0012, 0], "the instruction at token 0 lacks an operand"),
        (&[0x0400_0091, 0, !0, 0], "the instruction at token 0 lacks an operand"),
        (&[0x0200_004C, 3], "the instruction at token 0 has an operand that picks its components in no known way"),
        (&[0x0400_004C, 0x0050_000A, 1, 0], "the instruction at token 0 has an index of more than 32 bits"),
        (&[0x2035, 8, 0x0020_0102, 1, 4, 0, 0, 0], "the instruction at token 0 ends inside its text"),
        (&nested, "the instruction at token 0 nests indices deeper than the limit of 8"),
    ];
    for &(words, message) in cases {
        assert_eq!(Program::read(&part(0x50, words)).unwrap_err().to_string(), message);
    }
    let cut = &part(0x50, &[0x0100_003E; 2])[..12];
    assert_eq!(Program::read(cut).unwrap_err().to_string(), "the program states a size of 4 words, but has 3");
    assert_eq!(Reader::new(cut).unwrap().count(), 1);
    assert!(Program::read(&cut[..7]).unwrap_err().to_string().starts_with("the program is cut short"));
}

#[test]
fn a_program_past_the_limit_is_refused() {
    let error = Program::read(&part(0x50, &vec![0x0100_003A; Program::MAX_INSTRUCTIONS + 1])).unwrap_err();
    assert_eq!(error.to_string(), "the program has more than the limit of 524288 instructions");
}

#[test]
fn a_model_that_cannot_be_stored_is_refused() {
    let refusal = |listing: &str, edit: &dyn Fn(&mut dxschema_fxc::Instruction)| {
        let mut program = parse(listing);
        edit(&mut program.instructions[0]);
        program.to_bytes().unwrap_err().to_string()
    };
    let space = |own: &mut dxschema_fxc::Instruction| own.set_number(dxschema_fxc::tables::SlotKind::SPACE, 1);
    assert_eq!(
        refusal("ps_5_0\n dcl_resource_raw t0", &space),
        "instruction 0 has a space, which shader model 5.0 lacks"
    );
    assert!(refusal("ps_5_0\n dcl_temps 1", &|own| own.saturate = true).contains("cannot be saturated"));
    assert!(refusal("ps_5_0\n ret", &|own| own.texel_offset = Some([8, 0, 0])).contains("from -8 to 7"));
    assert!(
        refusal("ps_5_0\n case l(1)", &|own| own.visit_operands_mut(|own| own.literal.push(2))).contains("literal")
    );
}
