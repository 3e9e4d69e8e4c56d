//! Each rule, with a program that breaks it.

use std::collections::BTreeSet;

use dxschema_fxc::RULES;

use crate::parse;

/// A listing with semicolons for the ends of its lines, the rule that it breaks, and the end of the message.
const CASES: &[(&str, &str, &str)] = &[
    ("ps_5_0; ret @ 0x0300003e, 0, 0", "malformed", "2 words follow its operands"),
    ("ps_5_0; raw 0x1835, 3, 1", "malformed", "its last row is cut short"),
    ("hs_4_0", "profile", "Direct3D has no profile `hs_4_0`"),
    ("ps_5_2", "profile", "Direct3D has no profile `ps_5_2`"),
    ("ps_5_0; raw 0x01000300", "unknown", "its opcode is 768"),
    ("ps_5_0; raw 0x0200000d, 0x000ff00a", "unknown", "the kind of register 255 is unknown"),
    ("ps_5_0; dcl_sampler s0, 9", "unknown", "the kind 9 is unknown"),
    ("ps_5_0; dcl_resource_buffer (float,0,float,float) t0", "unknown", "the return type 0 is unknown"),
    ("ps_5_0; dcl_globalFlags 4096", "unknown", "a flag is unknown"),
    ("vs_5_0; discard_z l(0)", "stage", "`vs_5_0` does not have this instruction"),
    ("vs_5_0; dcl_input vCoverage", "stage", "`vs_5_0` does not have vCoverage"),
    ("ps_5_0; sync_g_t", "stage", "`ps_5_0` does not have thread groups"),
    ("ps_4_0; rcp null, l(1)", "shader-model", "it needs shader model 5.0"),
    ("ps_5_0; mov l(0), l(1)", "operand", "l(0) cannot be its `result`"),
    ("ps_5_0; dcl_output o0; mov o0, o0", "operand", "o0 cannot be its `value`"),
    ("ps_5_0; dcl_temps 1; mov r[r0.x + 0], l(1)", "operand", "cannot be picked by a register"),
    ("ps_5_0; dcl_temps 1; mov -r0, l(1)", "operand", "is no source, and so has no sign to change"),
    ("ps_5_0; dcl_constantbuffer cb0[1], immediateIndexed; mov null, cb0", "operand", "cb0 needs 2 indices"),
    ("ps_5_0; dcl_temps 1; dcl_input v0; mov null, v[r0.xyzw]", "operand", "has several components"),
    ("ps_5_0; dcl_temps 1; raw 0x05000036, 0x00100006, 0, 0x4001, 0", "operand", "has a swizzle where it needs a mask"),
    ("ps_5_1; dcl_resource_raw T0[2:1], space=0", "operand", "ends before it starts"),
    ("ps_5_0; dcl_temps 4097", "range", "`count` is from 0 to 4096"),
    ("ps_5_0; dcl_sampler s16, mode_default", "range", "there are 16 such registers"),
    ("cs_5_0; dcl_thread_group 64, 64, 1", "range", "a group has at most 1024 threads"),
    ("cs_5_0; dcl_thread_group 1, 1, 1; dcl_tgsm_raw g0, 6", "range", "`size` is a multiple of 4"),
    ("ps_5_0; loop", "nesting", "it has no `endloop`"),
    ("ps_5_0; endif", "nesting", "it is in no `if`"),
    ("ps_5_0; if_z l(0); break; endif", "nesting", "it is in no `loop` or `switch`"),
    ("ps_5_0; switch l(0); continue; endswitch", "nesting", "it is in no `loop`"),
    ("ps_5_0; if_z l(0); else; else; endif", "nesting", "the `else` around it needs `endif` first"),
    ("ps_5_0; loop; case l(0); endloop", "nesting", "the `loop` around it needs `endloop` first"),
    ("ps_5_0; if_z l(0); label l0", "nesting", "it has no `endif`"),
    ("ps_5_0; switch l(0); case l(1); case l(1); endswitch", "case-repeated", "the switch has this already"),
    ("cs_5_0", "declaration-missing", "`cs_5_0` needs `dcl_thread_group`"),
    ("ps_5_0; dcl_resource_raw t1; dcl_resource_structured t1, 4", "declaration-repeated", "t1 is declared already"),
    ("ps_5_0; label l0; label l0", "declaration-repeated", "label0 is declared already"),
    ("ps_5_0; dcl_temps 1; mov r1, l(0)", "undeclared", "r1 is not declared"),
    ("ps_5_0; dcl_input v0; mov null, v[r0.x]", "undeclared", "r0 is not declared"),
    ("ps_5_0; dcl_output o0.x; dcl_output o0.y; mov o0, l(0)", "undeclared", "o0.zw is not declared"),
    ("ps_5_0; dcl_input v0.xy; mov null, v0.z", "undeclared", "v0.z is not declared"),
    ("ps_5_0; mov null, icb[0]", "undeclared", "icb is not declared"),
    ("ps_5_0; call l1", "undeclared", "label1 is not declared"),
    ("ps_5_0; dcl_function_table ft0 = {fb0}", "undeclared", "fb0 is not declared"),
    ("lib_5_0; hs_fork_phase; dcl_temps 1; hs_fork_phase; mov r0, l(0)", "undeclared", "r0 is not declared"),
    ("ps_5_0; dcl_constantbuffer cb0[2], immediateIndexed; mov null, cb0[2]", "out-of-bounds", "so it has no row 2"),
    ("ps_5_0; dcl_indexableTemp x3[2], 4; mov x3[5], l(0)", "out-of-bounds", "so it has no row 5"),
    ("ps_5_1; dcl_resource_raw T0[2:3], space=0; bufinfo null, T0[4]", "outside-range", "is outside the range T0"),
    ("ps_5_0; dcl_resource_raw t0; ld null, l(0), t0", "addressing", "t0 is declared as raw"),
    (
        "ps_5_0; dcl_sampler s0, mode_default; dcl_resource_texture2d (float,float,float,float) t0; sample_c null, l(0), t0, s0, l(0)",
        "sampler-mode",
        "as `mode_comparison`",
    ),
    (
        "ps_5_0; dcl_sampler s0, mode_comparison; dcl_resource_texture2d (float,float,float,float) t0; sample null, l(0), t0, s0",
        "sampler-mode",
        "as `mode_default`",
    ),
    (
        "ps_5_0; ftod null, l(1); ftod null, l(2)",
        "flag-missing",
        "`enableDoublePrecisionFloatOps` in `dcl_globalFlags`",
    ),
    ("ps_5_0; dcl_output o0; dcl_output oDepth; mov o0, l(0)", "unfinished", "has not written oDepth"),
    (
        "ps_5_0; dcl_output o0; dcl_output o1; call label0; ret; label label0; mov o0, l(0); ret",
        "output-unwritten",
        "nothing writes o1",
    ),
];

#[test]
fn each_case_breaks_just_its_rule() {
    for &(listing, rule, message) in CASES {
        let findings = parse(&listing.replace(';', "\n")).check();
        let is_expected =
            |own: &dxschema_runtime::Finding| own.rule == format!("tokens-{rule}") && own.message.ends_with(message);
        assert!(matches!(&findings[..], [only] if is_expected(only)), "{listing}: {findings:?}");
    }
}

#[test]
fn every_rule_has_a_case() {
    let tested: BTreeSet<String> = CASES.iter().map(|(_, rule, _)| format!("tokens-{rule}")).collect();
    assert_eq!(tested, RULES.iter().map(|rule| rule.id.to_owned()).collect());
}

#[test]
fn findings_past_a_hundred_are_counted() {
    let findings = parse(&format!("ps_5_0\n{}", "endif\n".repeat(130))).check();
    assert_eq!((findings.len(), findings[100].message.as_str()), (101, "30 more findings of this rule are not listed"));
}
