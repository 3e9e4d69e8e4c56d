//! Templates. Like later C++, the reader also takes `>>` and a `typedef` in a struct, which DXC does not.

use dxschema_hlsl::Options;

use crate::{assert_refused, buffers, read, summary};

#[test]
fn arguments_nest_and_have_defaults() {
    let source = "template <typename T = float2, uint N = sizeof(T) / 4> struct W;
        template <typename T, uint N> struct W { T v[N]; W<T, N + 1> grown() { return 0; } };
        cbuffer A { W<> a; W<W<int, 1>> b; W<vector<float, 3>, (4 >> 1)> c; float z; }";
    assert_eq!(summary(source), "A: W<float2, 2> a@0, W<W<int, 1>, 1> b@32, W<float3, 2> c@48, float z@76");
}

#[test]
fn specializations_are_chosen() {
    let source = "template <typename T> struct W { T v; };
        template <typename T, int N> struct W<vector<T, N> > { T v[N]; };
        template <> struct W<int2> { int4 v; int w; };
        cbuffer A { W<int2> a; W<float3> b; W<bool> c; float z; }";
    assert_eq!(summary(source), "A: W<int2> a@0, W<float3> b@32, W<bool> c@80, float z@84");
}

#[test]
fn members_bases_and_aliases() {
    let source = "namespace n { template <int N> struct F { static const int value = N * F<N - 1>::value; typedef float type[N]; };
        template <> struct F<0> { static const int value = 1; }; }
        template <class T> struct B { T b; }; template <class T> struct D : B<T> { T d; };
        template <class T> using Pair = D<vector<T, 2>>;
        cbuffer A { float a[n::F<3>::value]; n::F<2>::type b; Pair<int> p; float z; } ConstantBuffer<Pair<float>> c;";
    assert_eq!(summary(source), "A: float[6] a@0, float[2] b@96, D<int2> p@128, float z@144; c: D<float2> c@0");
    let file = read(source, &Options::default()).unwrap();
    assert_eq!(file.element("D< int2 >").unwrap().unwrap().size, 16);
}

#[test]
fn a_template_with_all_its_defaults_needs_no_brackets() {
    let source = "template <class T = float2> struct W { T a; }; template <class T = float3> using A = W<T>;
        cbuffer B { W w; int y; A a; int z; }";
    assert_eq!(summary(source), "B: W<float2> w@0, int y@8, W<float3> a@16, int z@28");
}

#[test]
fn mistakes_are_reported_only_where_they_matter() {
    let template = "template <class T> struct W { T v; };";
    assert_refused(&format!("{template} W w;"), "W", "needs arguments");
    assert_refused(&format!("{template} W<int, 2> w;"), "W", "takes 1 arguments, but is given 2");
    assert_refused(&format!("{template} W<Missing> w;"), "Missing", "not declared");
    assert_refused(&format!("{template} template <class U> struct W<U[2]> {{}}; W<int> w;"), "U", "cannot be deduced");
    assert_refused("template <class T> struct W { W<T> v; }; W<int> w;", "W", "before its definition is complete");
    assert_eq!(summary(&format!("{template} static W<Missing> w; float z;")), "$Globals: float z@0");
}

#[test]
fn endless_templates_are_refused() {
    for body in ["W<N + 1> a;", "W<2 * N> a; W<2 * N + 1> b;"] {
        let error = buffers(&format!("template <uint64_t N> struct W {{ {body} }}; W<1> w;")).unwrap_err();
        assert!(error.message().contains("limit of"), "{error}");
    }
}

#[test]
fn pack_matrix_misses_a_matrix_that_depends_on_a_parameter() {
    let source = "#pragma pack_matrix(row_major)
        template <class T, int R> struct W { T a; matrix<float, R, 3> b; float2x3 c; }; W<float2x3, 2> w;";
    let found = buffers(source).unwrap();
    let members = crate::members(found[0].members[0].ty.as_struct().unwrap().members());
    assert_eq!(members, "column_major float2x3 a@0, column_major float2x3 b@48, row_major float2x3 c@96");
}

#[test]
fn many_specializations_cost_little() {
    let each = |line: fn(usize) -> String| (1..=400).map(line).collect::<String>();
    let full = each(|n| format!("template <> struct W<int, {n}> {{ int v[{n}]; }};"));
    let partial = each(|n| format!("template <class T> struct W<T, {n}> {{ T v; }};"));
    let uses = each(|n| format!("static W<int, {n}> a{n}; static W<bool, {n}> b{n};"));
    let source =
        format!("template <class T, int N> struct W; {full} {partial} {uses} W<int, 3> a; W<bool, 3> b; float z;");
    assert_eq!(summary(&source), "$Globals: W<int, 3> a@0, W<bool, 3> b@48, float z@52");
}

#[test]
fn the_strictest_specialization_is_chosen_or_none() {
    let template = "template <class T, int K> struct W { T v; };
        template <class T, int N> struct W<vector<T, N>, 2> { T v[N]; }; template <class T> struct W<T, 2> { int v; };";
    assert_eq!(summary(&format!("{template} W<float2, 2> a; int z;")), "$Globals: W<float2, 2> a@0, int z@20");
    assert_refused(
        &format!("{template} template <int K> struct W<int, K> {{}}; W<int, 2> a;"),
        "W",
        "none is the strictest",
    );
}
