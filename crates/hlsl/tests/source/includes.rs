//! `#include`, and the rest of the preprocessor that real headers need.

use std::collections::HashMap;
use std::path::PathBuf;

use dxschema_hlsl::{Error, Options, RootSignatureText, Sources, read_sources};

/// The first of `files`, which may include the others, with the folders `first` and `second`.
fn sources(files: &[(&str, &str)]) -> Sources {
    let all: HashMap<PathBuf, String> = files.iter().map(|&(path, text)| (path.into(), text.to_owned())).collect();
    Sources::new(files[0].0, files[0].1.as_bytes()).with_includes(all, ["first", "second"])
}

fn summary(sources: &mut Sources) -> Result<String, Error> {
    Ok(crate::describe(&read_sources(sources, &Options::default())?.constant_buffers()?))
}

#[track_caller]
fn globals(files: &[(&str, &str)]) -> String {
    let mut sources = sources(files);
    let found = summary(&mut sources).unwrap();
    assert_eq!(sources.warnings(), []);
    found.trim_start_matches("$Globals: ").to_owned()
}

#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    let mut sources = sources(files);
    let error = summary(&mut sources).unwrap_err();
    format!("{}: {error}", sources.locate(error.span()))
}

#[test]
fn files_are_sought_beside_each_includer_and_then_in_the_folders() {
    let files = [
        ("src/main.hlsl", "#include \"lib/outer.h\"\n#include <a.h>\n#include \"c.h\""),
        ("src/lib/outer.h", "#include \"a.h\"\n#include \"b.h\""),
        ("src/lib/a.h", "int beside;"),
        ("src/a.h", "int hidden;"),
        ("src/b.h", "int further_out;"),
        ("first/a.h", "int angled;"),
        ("first/b.h", "int hidden;"),
        ("second/a.h", "int hidden;"),
        ("second/c.h", "int last;"),
    ];
    assert_eq!(globals(&files), "int beside@0, int further_out@4, int angled@8, int last@12");
}

#[test]
fn a_file_is_read_once_however_it_is_named() {
    let main = r#"#define QUOTE(path) #path
        #define ANGLED <../lib/once.h>
        #include "lib\once.h" // with a backslash
        #include QUOTE(lib/../lib/once.h)
        #include ANGLED
        #include <..//lib/./guarded.h>
        #include "lib/guarded.h"
        #include "lib/member.h"
        #pragma once
        #include "main.hlsl" "#;
    let files = [
        ("main.hlsl", main),
        ("lib/once.h", "#pragma once\nint once;"),
        ("lib/guarded.h", "#ifndef G\n#define G\nint guarded;\n#endif"),
        ("lib/member.h", "struct S {\n#include \"../lib/fields.h\"\n}; S s;"),
        ("lib/fields.h", "float2 a;"),
    ];
    assert_eq!(globals(&files), "int once@0, int guarded@4, S s@16");
}

#[test]
fn conditions_are_those_of_dxc() {
    let main = "#include <dx/linalg.h>\n#define HAS_X defined X
        #if defined(PS5) || HAS_X || !__has_include(\"main.hlsl\") || __has_include(<gone.h>)
        #include \"gone.h\"\n#elif defined __LINE__ && __DXC_VERSION_MAJOR && 'a' == 97\nint a;\n#endif";
    assert_eq!(globals(&[("main.hlsl", main)]), "int a@0");
}

#[test]
fn a_missing_file_is_an_error_with_the_chain_and_the_folders() {
    let files = [
        ("src/main.hlsl", "\n#include \"lib/a.h\"\nint a;"),
        ("src/lib/a.h", "#include \"b.h\""),
        ("src/lib/b.h", "\n\n#include \"gone.h\""),
    ];
    assert_eq!(
        refusal(&files),
        "src/lib/b.h:3:1: `gone.h` is not found; included from src/lib/a.h:1:1, from src/main.hlsl:2:1"
    );
    let error = summary(&mut sources(&files)).unwrap_err();
    assert_eq!(error.help(), Some("looked in `src/lib`, `src`, `first`, `second`; add a folder with `-I`"));
}

#[test]
fn a_name_may_have_another_case_if_only_one_file_fits() {
    let mut files = vec![("main.hlsl", "#include \"lib/a.h\""), ("Lib/A.h", "int other_case;")];
    assert_eq!(globals(&files), "int other_case@0");
    files.push(("LIB/a.h", "int rival;"));
    assert_eq!(refusal(&files), "main.hlsl:1:1: this may mean `LIB/a.h` or `Lib/A.h`, which differ only in case");
    files.push(("second/lib/a.h", "int exact;"));
    assert_eq!(globals(&files), "int exact@0");
}

#[test]
fn a_warning_directive_is_reported() {
    let mut sources = sources(&[("main.hlsl", "#if 0\n#warning no\n#endif\n#warning yes")]);
    summary(&mut sources).unwrap();
    let places: Vec<_> = sources.warnings().iter().map(|own| sources.locate(own.span()).to_string()).collect();
    assert_eq!(places, ["main.hlsl:4:1"]);
}

#[test]
fn macros_as_headers_use_them() {
    let main = r#"#define JOIN(a, b) a##b
        #define NAME(a, b) JOIN(a, b)
        #define LIST(first, rest...) first, ## rest
        #define N 2
        #pragma push_macro("N")
        #undef N
        #pragma pop_macro("N")
        int NAME(at, __LINE__), LIST(NAME(n, __COUNTER__)), LIST(NAME(n, __COUNTER__),
        #if N == 2
            two
        #else
            other
        #endif
        ); _Pragma("pack_matrix(row_major)") float2x3 m;"#;
    assert_eq!(globals(&[("main.hlsl", main)]), "int at8@0, int n0@4, int n1@8, int two@12, row_major float2x3 m@16");
}

#[test]
fn text_is_decoded_as_editors_save_it() {
    let text = "// gr\u{f6}\u{df}er\r\nint a;";
    let utf16 =
        |encode: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(encode).collect::<Vec<_>>();
    let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1, format!("\u{feff}{text}").into_bytes()] {
        let files = HashMap::from([("a.h".into(), bytes.clone())]);
        for mut sources in
            [Sources::new("", &bytes), Sources::new("", b"#include \"a.h\"").with_includes(files, [""; 0])]
        {
            assert_eq!(summary(&mut sources).unwrap(), "$Globals: int a@0");
        }
    }
}

#[test]
fn mistakes_are_located_in_their_file() {
    let with = |header| refusal(&[("main.hlsl", "#if 1\n#include \"a.h\"\n#endif"), ("a.h", header)]);
    assert_eq!(with("\n#endif"), "a.h:2:1: this `#endif` has no `#if`");
    assert_eq!(with("#if 1"), "a.h:1:1: this condition has no `#endif`");
    assert_eq!(with("int a; /*"), "a.h:1:8: this comment is never closed");
    assert!(with("#include NAME").starts_with("a.h:1:1: expected the name of a file"));
}

#[test]
fn depth_and_size_are_limited() {
    assert!(refusal(&[("a.h", "#include \"a.h\"")]).contains("limit of 200"));
    let large = " ".repeat(9 << 20);
    let too_large = refusal(&[("main.hlsl", &format!("#include \"a.h\"\n/*{large}*/")), ("a.h", &large)]);
    assert_eq!(too_large, "main.hlsl:1:1: the source and its includes are larger than the limit of 16 MiB");
    let doubling = |n: usize| (format!("{n}"), format!("#include \"{0}\"\n#include \"{0}\"", n + 1));
    let files: Vec<_> = (0..40).map(doubling).chain([("40".into(), String::new())]).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    assert!(refusal(&files).contains("limit of 131072 paths"));
}

#[test]
fn a_root_signature_may_come_from_a_header() {
    let header = "#define COMMON \"CBV(b0), \"\n#define OTHER \"SRV(t0)\"";
    let mut sources = sources(&[("main.hlsl", "#include \"a.h\"\n#define ROOT COMMON \"UAV(u0)\""), ("a.h", header)]);
    let mut find = |name| RootSignatureText::find(&mut sources, &Options::default(), name).unwrap();
    let (own, other) = (find(None), find(Some("OTHER")));
    assert_eq!((own.text(), other.text()), ("CBV(b0), UAV(u0)", "SRV(t0)"));
    let error = own.locate(Error::new(dxschema_hlsl::Span { start: 4, end: 6 }, ""));
    assert_eq!(sources.locate(error.span()).to_string(), "a.h:1:21");
}
