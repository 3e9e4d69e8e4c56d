//! What a mistake in a listing is told.

use dxschema_fxc::Program;

#[test]
fn a_mistake_is_pointed_at_and_explained() {
    let deep = format!("mov r0.x, {}r0.x{}", "x0[".repeat(9), "].x".repeat(9));
    for (text, at, message, help) in [
        ("mvo r0.x, r1.x", "mvo", "expected an instruction, but found `mvo`", "did you mean `mov`?"),
        (
            "mov_sta r0.x, r1.x",
            "_sta",
            "expected a suffix of `mov`, but found `_sta`",
            "its form is `mov RESULT, VALUE`",
        ),
        ("add r0.x, r1.x", "", "expected `,`, but the line ends", "its form is `add RESULT, LEFT, RIGHT`"),
        ("ret r0.x", "r0", "expected the end of the line, but found `r0`", "its form is `ret`"),
        ("if r0.x", "r0", "expected `_nz` or `_z`, but found `r0`", "its form is `if_nz|_z CONDITION`"),
        ("mov r0.yx, r1", "yx", "a mask has each component at most once, in the order `xyzw`", "its form"),
        ("mov r0.x, r1.q", "q", "expected one to four of `xyzw`, but found `q`", "its form"),
        ("mov r0.x, vThredID.x", "vThredID", "`vThredID` is no kind of register", "did you mean `vThreadID`?"),
        ("mov r0.x, 1.0", "1", "expected a register or a literal, but found `1`", "a number stands in a literal"),
        ("mov r0.x, l(1, 2)", "(1, 2)", "a literal has one or four numbers, but this has 2", "its form"),
        ("mov r0.x, l(4294967296)", "4294967296", "`4294967296` is not a number of 32 bits", "its form"),
        ("mov r0.x, l(1e39)", "1e39", "`1e39` is not a number of 32 bits", "its form"),
        ("mov r99999999999.x, r0", "99999999999", "`99999999999` is not an integer of 32 bits", "its form"),
        ("mov r0.x, \u{1b}[2J", "\u{1b}", r"expected a register or a literal, but found `\u{1b}`", "its form"),
        ("ld(8,0,0) r0, r0, t0", "8", "`8` is not a texel offset from -8 to 7", "its form"),
        (
            "dcl_sampler S0[0:0], mode_defualt",
            "mode_defualt",
            "expected the kind, but found `mode_defualt`",
            "did you mean `mode_default`?",
        ),
        ("dcl_sampler s0, mode_default", ",", "expected `[`, but found `,`", "from shader model 5.1 a binding"),
        (
            "dcl_input_ps lineer v0.x",
            "lineer",
            "expected the interpolation, but found `lineer`",
            "did you mean `linear`?",
        ),
        ("dcl_immediateConstantBuffer { { 1 } }", "{ 1 }", "a row has four numbers, but this has 1", "its form"),
        (
            "dcl_input_control_point_count 64",
            "dcl_input_control_point_count 64",
            "the instruction has the number 64 where at most 63 fits",
            "",
        ),
        ("printf \"a\\q\"", "\\", r"`\q` is no escape", "the escapes are"),
        ("printf \"a", "\"a", "the text has no closing quotation mark", "its form"),
        ("raw 0x0100003e, 0", "raw 0x0100003e, 0", "the instruction states a length of 1 words, but has 2", ""),
        ("/* open", "/", "expected an instruction, but found `/`", ""),
        (
            "vs_5_0",
            "vs_5_0",
            "expected the end of the listing, but found `vs_5_0`",
            "the listing should have 1 program",
        ),
        (&deep, "r", "indices nest deeper than the limit of 8", "its form"),
    ] {
        let listing = format!("ps_5_1\nnop\n{text}\n");
        let error = Program::parse(&listing).expect_err(text);
        assert_eq!((&listing[error.span()], error.message()), (at, message));
        assert!(error.help().unwrap_or_default().starts_with(help), "{text}: {:?}", error.help());
    }
}

#[test]
fn a_listing_needs_a_program_of_shader_model_4_or_5() {
    for text in ["", "// nothing\n", "vs_3_0\n mov o0, v0\n"] {
        assert!(Program::parse(text).unwrap_err().message().starts_with("the listing ends where a program"));
    }
    assert_eq!(
        Program::parse("mov r0, r1").unwrap_err().message(),
        "expected a profile such as `ps_5_0`, but found `mov`"
    );
}

#[test]
fn a_listing_past_the_limit_is_refused() {
    let error = Program::parse(&" ".repeat(Program::MAX_LISTING_SIZE + 1)).unwrap_err();
    assert_eq!(error.message(), "the listing is larger than the limit of 64 MiB");
}
