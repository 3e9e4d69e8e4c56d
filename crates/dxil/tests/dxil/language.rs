//! The parts of LLVM's language that no shader has, and the spellings that a listing may use.

use dxschema_dxil::{Module, Opcode};

use crate::support::{EVERY_CONSTRUCT, assert_same, rewritten};

#[test]
fn every_construct_is_parsed_written_read_and_printed() {
    let module = Module::parse(EVERY_CONSTRUCT).unwrap();
    assert_same(&rewritten(&module), EVERY_CONSTRUCT, "the listing");
    let instructions = || module.functions().flat_map(|function| module[function].instructions());
    for &code in Opcode::values() {
        assert!(instructions().any(|id| module[id].code() == code), "the listing has no {code}");
    }
}

#[test]
fn constants_take_the_form_that_llvm_gives_them() {
    for (written, printed) in [
        ("i8 255", "i8 -1"),
        ("i1 1", "i1 true"),
        ("i32 4294967295", "i32 -1"),
        ("i64 18446744073709551615", "i64 -1"),
        ("i32 u0xFF", "i32 255"),
        ("i32 zeroinitializer", "i32 0"),
        ("half 1.5", "half 0xH3E00"),
        ("float 0x3FF0000000000000", "float 1.000000e+00"),
        ("double 0.1", "double 1.000000e-01"),
        ("double -0.0", "double -0.000000e+00"),
        ("float 16777216.0", "float 0x4170000000000000"),
        ("[2 x i8] [i8 104, i8 105]", "[2 x i8] c\"hi\""),
        ("[2 x i32] [i32 0, i32 0]", "[2 x i32] zeroinitializer"),
        ("{ i32, float } { i32 undef, float undef }", "{ i32, float } undef"),
        ("i32 mul (i32 6, i32 sdiv (i32 -14, i32 2))", "i32 -42"),
        ("i8 lshr (i8 -1, i8 4)", "i8 15"),
        ("float bitcast (i32 1065353216 to float)", "float 1.000000e+00"),
        ("float fadd (float 1.0, float sitofp (i8 -3 to float))", "float -2.000000e+00"),
        ("i64 zext (i8 -1 to i64)", "i64 255"),
        ("i32 select (i1 icmp ult (i8 -1, i8 1), i32 1, i32 2)", "i32 2"),
        ("i1 fcmp ugt (float 0x7FF8000000000000, float 1.0)", "i1 true"),
        ("i32 extractvalue ({ [2 x i32] } { [2 x i32] [i32 3, i32 4] }, 0, 1)", "i32 4"),
        (
            "i32* bitcast ([4 x i32]* @a to i32*)",
            "i32* getelementptr inbounds ([4 x i32], [4 x i32]* @a, i32 0, i32 0)",
        ),
        ("[4 x i32]* getelementptr ([4 x i32], [4 x i32]* @a, i32 0)", "[4 x i32]* @a"),
    ] {
        let module = Module::parse(&format!("@a = external global [4 x i32]\n@b = global {written}")).unwrap();
        assert_eq!(rewritten(&module).lines().last(), Some(&*format!("@b = global {printed}")));
    }
}

#[test]
fn other_spellings_give_the_same_module() {
    for (written, plain) in [
        ("%word = type i32 declare %word @f()", "declare i32 @f()"),
        ("declare void @\"f\"() readnone nounwind", "declare void @f() #3 attributes #3 = { nounwind readnone }"),
        ("declare ccc void @f() #9", "declare void @f()"),
        ("declare void @f() #0 attributes #0 = { align=8 }", "declare void @f() align 8"),
        ("internal global i32 0 deplibs = [\"a\"]", "@0 = internal global i32 0"),
        (
            "define i32 @f() { add i32 1, 2 ret i32 %1 uselistorder i32 %1, { 1, 0 } }",
            "define i32 @f() { %1 = add i32 1, 2 ret i32 %1 }",
        ),
        ("!a = !{!7} !a = !{!9} !7 = !{!{}} !9 = !{!8} !8 = !{}", "!a = !{!0, !0} !0 = !{!1} !1 = !{}"),
        ("!a = !{!0} !0 = !{!0}", "!a = !{!0} !0 = distinct !{!0}"),
        (
            "!a = !{!0} !0 = !DIFile(directory: \"d\", filename: \"f\")",
            "!a = !{!0} !0 = !DIFile(filename: \"f\", directory: \"d\")",
        ),
        (
            "declare void @llvm.lifetime.end(i64, i8*) cold",
            "declare void @llvm.lifetime.end(i64, i8* nocapture) nounwind",
        ),
        // Debug information needs a module flag with its version.
        ("!llvm.dbg.cu = !{!0} !0 = !{}", ""),
    ] {
        assert_eq!(rewritten(&Module::parse(written).unwrap()), Module::parse(plain).unwrap().listing().unwrap());
    }
}

#[test]
fn names_from_a_module_stay_text() {
    let listing =
        EVERY_CONSTRUCT.replace("name: \"x\"", "name: \"\\1B[2J\\0Aret\"").replace("\"value\"", "\"\\1B\\22\"");
    let printed = rewritten(&Module::parse(&listing).unwrap());
    assert!(!printed.contains('\u{1b}'));
    assert_same(&rewritten(&Module::parse(&printed).unwrap()), &printed, "the second listing");
}

#[test]
fn an_instructions_location_is_written_without_being_distinct() {
    let listing = r#"define void @main() { ret void, !dbg !2 }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = !DISubprogram(name: "main")
        !2 = distinct !DILocation(line: 5, column: 4, scope: !1)"#;
    let written = Module::read(&Module::parse(listing).unwrap().write().unwrap()).unwrap().listing().unwrap();
    assert!(written.contains(" = !DILocation(line: 5, column: 4, scope: "), "{written}");
}
