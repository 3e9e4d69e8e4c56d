//! What an edit leaves alone keeps its bits.

use dxschema_fxc::{ParseError, Program, Style, compare_headers};

use crate::parse;

/// The exact lines of a program after `from` became `to` in its rounded listing. `;` ends a line.
fn edited(body: &str, from: &str, to: &str) -> Result<String, ParseError> {
    let original = parse(&format!("ps_5_0;{body}").replace(';', "\n"));
    let listing = original.listing(Style::Fxc).replace(" \n", "\n");
    let (from, to) = (from.replace(';', "\n"), to.replace(';', "\n"));
    assert!(listing.contains(&from), "{listing}");
    let lines: Vec<String> =
        Program::parse_edited(&listing.replacen(&from, &to, 1), &[original])?[0].lines(Style::Exact).collect();
    Ok(lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(";"))
}

#[test]
fn a_rounded_number_keeps_its_bits_unless_it_is_edited() {
    let body = "max r0.x, r0.x, l(1e-7);mul r0.y, r0.x, l(0.1328125);ret @ 0x0200003e, 0x00000007";
    for (from, to, change) in [
        ("ret", "nop;ret", ["ret", "nop;ret"]),
        ("max r0.x,", "  MAX   R0.X ,", ["", ""]),
        ("max r0.x,", "min r0.z,", ["max r0.x,", "min r0.z,"]),
        ("0.132812", "0.132813", ["", ""]),
        ("0.132812", "0.132814", ["0.1328125", "0.132814"]),
        ("0.000000", "0.0", ["1e-7", "0.000000"]),
        ("ret", "add r1.x, r1.x, l(0.000000);ret", ["ret", "add r1.x, r1.x, l(0.000000);ret"]),
        ("ret", "max r0.x, r0.x, l(0.000000);ret", ["ret", "max r0.x, r0.x, l(1e-7);ret"]),
    ] {
        assert_eq!(edited(body, from, to).unwrap(), body.replace(change[0], change[1]), "{to}");
    }
}

#[test]
fn lines_that_read_alike_are_told_apart_by_their_neighbours_or_refused() {
    let (small, smaller, listed) =
        ("add r0.x, r0.x, l(2e-7)", "add r0.x, r0.x, l(1e-7)", "add r0.x, r0.x, l(0.000000)");
    let body = format!("nop;{small};else;{smaller};ret");
    assert_eq!(edited(&body, "else", "abort").unwrap(), body.replace("else", "abort"));
    assert_eq!(edited(&body, &format!("{listed};"), "").unwrap(), format!("nop;else;{smaller};ret"));
    assert_eq!(edited(&body, "add", "mul").unwrap(), body.replacen("add", "mul", 1));

    let error = edited(&format!("{small};{smaller};ret"), &format!("{listed};"), "").unwrap_err();
    assert_eq!(error.message(), "`0.000000` is rounded, and may stand for the shader's 1e-7 or its 2e-7");
}

#[test]
fn a_changed_model_keeps_the_bits_without_a_meaning() {
    let mut program =
        parse("ps_5_0\nsamplepos r0.xy, t1.xyxx, l(0) @ 0x0800086e, 0x00100032, 0, 0x00107046, 1, 0x4001, 0, 9");
    program.instructions[0]
        .visit_operands_mut(|operand| operand.indices.iter_mut().for_each(|index| index.offset *= 5));
    let words = "0x0800086e, 0x00100032, 0x00000000, 0x00107046, 0x00000005, 0x00004001, 0x00000000, 0x00000009";
    assert_eq!(program.lines(Style::Exact).next().unwrap(), format!("samplepos r0.xy, t5.xyxx, l(0) @ {words}"));
}

#[test]
fn an_edit_of_the_header_or_the_direct3d_9_program_is_noticed() {
    let original = std::fs::read_to_string(corpus::fixtures().join("fxc/ps_level9_debug.asm")).unwrap();
    for (from, to, what) in [
        ("// COLOR ", "// SHADE ", "the header's `Input signature`"),
        ("cb0      1", "cb1      1", "the header's `Resource Bindings`"),
        ("float4 secretTint", "float3 secretTint", "the header's `Buffer Definitions`"),
        ("// c0 ", "// c1 ", "the header's `Constant buffer to DX9 shader constant mappings`"),
        ("mul r0, r0, r0", "add r0, r0, r0", "the Direct3D 9 program"),
        ("    mov oC0, r0", "//", "the Direct3D 9 program"),
    ] {
        let error = compare_headers(&original.replace(from, to), &original).unwrap_err();
        assert_eq!(error.message(), format!("an edit of {what} cannot be assembled"));
    }
    let without_header = &original[original.find("\nps_4_0").unwrap()..];
    let with_notes = format!(
        "// My note:\n{}",
        original.replace("Generated", "Edited").replace('\n', "\r\n").replace("mul r0, ", "MUL  r0,")
    );
    for harmless in [without_header, &with_notes] {
        assert_eq!(compare_headers(harmless, &original), Ok(()));
    }
}
