//! The values of `static const` variables and enums.

use dxschema_hlsl::Value;

use crate::{assert_refused, read_with};

fn values(source: &str, options: &str) -> String {
    let value = |value: &Value| match value {
        Value::Integer(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
    };
    let file = read_with(source, options);
    let each = file
        .constants()
        .iter()
        .map(|own| format!("{} {} = {}", own.ty, own.name, own.values.iter().map(value).collect::<Vec<_>>().join(" ")));
    each.collect::<Vec<_>>().join("; ")
}

#[test]
fn arithmetic_follows_the_types() {
    let source = "static const float a = 1 / 2, b = 1 / 2.0, c = (true ? 1 : 2.0) / 4;
        static const double d = 0.1f, e = 0.1; static const int f = -2.9, g = max(3, 1u << 2); static const bool h = 0.5;";
    let expected = "float a = 0.0; float b = 0.5; float c = 0.25; double d = 0.10000000149011612; double e = 0.1; \
        int f = -2; int g = 4; bool h = 1";
    assert_eq!(values(source, ""), expected);
    let wide = "static const uint64_t a = 1 << 33;";
    assert_eq!([values(wide, ""), values(wide, "-HV 202x")], ["uint64_t a = 8589934592", "uint64_t a = 2"]);
    assert_refused("float a[2.0];", "2.0", "expected an integer");
}

#[test]
fn vectors_members_and_anonymous_enumerators_are_constants() {
    let source =
        "namespace n { static const int2 a = { 1, 2.5 }; } static const float4 b = float4(n::a, n::a.y * 2, 0);
        static const uint3 c = 7; enum { D = 3 }; struct S { static const int e; }; const int S::e = D + 1;";
    assert_eq!(
        values(source, ""),
        "int2 n::a = 1 2; float4 b = 1.0 2.0 4.0 0.0; uint3 c = 7 7 7; int D = 3; int S::e = 4"
    );
}

#[test]
fn what_cannot_be_evaluated_has_no_value() {
    let source =
        "static const float a = sqrt(2), b = 1.0 / 0.0, c[2] = { 1 }; static float d = 1; static const uint e = -1.0;
        static const float2 f = float2(1, 2) * 2; static const int g = __SHADER_TARGET_MAJOR;";
    assert_eq!(values(source, ""), "");
    assert_eq!(read_with(source, "").unknown_constants().collect::<String>(), "abcefg");
}

#[test]
fn enums_keep_their_types_and_values() {
    let file =
        read_with("namespace n { enum class Side : uint { Left = 2, Right }; } typedef enum { A = -1 } Old;", "");
    let found = file
        .enumerations()
        .iter()
        .map(|own| format!("{} {} {} {:?}", own.name, own.scalar.name(), own.is_scoped, own.enumerators));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [r#"n::Side uint true [("Left", 2), ("Right", 3)]"#, r#"Old int false [("A", -1)]"#]
    );
}
