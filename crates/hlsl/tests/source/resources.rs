//! Registers, thread groups, records and root signatures.

use crate::{assert_refused, read_with};

/// Each resource as `name SRV 4 0 1`: its class, register, space and count.
fn places(source: &str, options: &str) -> Vec<String> {
    let number = |number: Option<u32>| number.map_or("-".to_owned(), |number| number.to_string());
    let resources = read_with(source, options).resources().unwrap().into_iter();
    resources
        .map(|own| format!("{} {} {}", own.name, own.class, [own.register, own.space, own.count].map(number).join(" ")))
        .collect()
}

#[test]
fn resources_have_the_registers_that_they_state() {
    let source = "cbuffer A : register(b2, space1) { RWTexture2D<float> inside : register(U3); }
        struct S { float3 p; }; StructuredBuffer<S> many[2][3] : register(ps_5_0, t4); ConstantBuffer<S> open[];
        SamplerState smooth : register(space2); string note; Texture2D old : register(s7[1]); Buffer<int> first : register(t);";
    let expected = [
        "A CBV 2 1 1",
        "inside UAV 3 0 1",
        "many SRV 4 0 6",
        "open CBV - 0 -",
        "smooth Sampler - 2 1",
        "old SRV 7 0 1",
        "first SRV 0 0 1",
    ];
    assert_eq!(places(source, ""), expected);
    assert_eq!(places(source, "-auto-binding-space 5")[3..5], ["open CBV - 5 -", "smooth Sampler - 2 1"]);
    assert_eq!(places(source, "-T lib_6_6")[3], "open CBV - - -");
}

#[test]
fn a_register_that_dxc_refuses_is_an_error() {
    assert_refused("Texture2D t : register(tSLOT);", "tSLOT", "expected a register");
    assert_refused("Texture2D t : register(t4294967296);", "t4294967296", "expected a register");
    assert_refused("cbuffer A : register(b0, spaceX) { int a; }", "spaceX", "expected a space");
    assert_refused("cbuffer A : register(b0 space1) { int a; }", "space1", "expected `,`");
    assert_refused("cbuffer A : register(t0) { int a; }", "t0", "needs a `b` register");
    assert_refused("RWBuffer<int> b : register(t0);", "t0", "needs a `u` register");
    assert_refused("Buffer<int> b : register(t0) : register(t1);", "t1", "contradicts");
    assert_refused("float a : register(t0);", "t0", "a constant needs");
    assert_refused("float a : register(c0, space1);", "c0", "cannot have a register space");
}

#[test]
fn structs_hand_out_registers_in_order() {
    let source =
        "struct B { Texture2D base; }; struct L : B { SamplerState s; Texture2D maps[2]; RWBuffer<int> out_; };
        L layers[2] : register(t3) : register(s1);";
    let found = places(source, "");
    assert_eq!(found[..3], ["layers.0.B.base SRV 3 0 1", "layers.0.s Sampler 1 0 1", "layers.0.maps.0 SRV 4 0 1"]);
    assert_eq!(found[8..], ["layers.1.maps.1 SRV 8 0 1", "layers.1.out_ UAV - 0 1"]);
    let endless = read_with("struct S { Texture2D t[1 << 30]; }; S s[1 << 30];", "").resources();
    assert!(endless.unwrap_err().message().contains("limit of 65536 resources"));
}

#[test]
fn globals_take_b0_if_nothing_else_can() {
    assert_eq!(places("float a; cbuffer B : register(b1) { int b; }", "")[0], "$Globals CBV 0 0 1");
    assert_eq!(places("float a; cbuffer B : register(b0) { int b; }", "")[0], "$Globals CBV - 0 1");
    assert_eq!(places("float a;", "-T lib_6_3"), ["$Globals CBV - 0 1"]);
    let inside = "float a; struct S { Texture2D t; } s;";
    assert_eq!(places(inside, "-T lib_6_3 -auto-binding-space 5"), ["$Globals CBV 0 0 1", "s.t SRV - 0 1"]);
}

#[test]
fn an_entry_point_chooses_its_thread_group_and_root_signature() {
    let source = r#"#define OTHER "UAV(u0)"
        static const uint2 G = uint2(8, 4);
        [numthreads(G.x, G.y, 1)] [RootSignature("CBV(b0)")] void a() {}
        [shader("compute"), NumThreads(min(2, 3), 1, 1)] void b() {}"#;
    let found = |options: &str| {
        let file = read_with(source, options);
        let groups = file.thread_groups().iter().map(|group| format!("{:?}", group.size.as_ref().unwrap()));
        groups
            .chain(file.root_signatures().unwrap().iter().map(|root| root.text().to_owned()))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(found(""), "[8, 4, 1] [2, 1, 1] CBV(b0)");
    assert_eq!(found("-E b"), "[2, 1, 1]");
    assert_eq!(found("-E a -rootsig-define OTHER"), "[8, 4, 1] UAV(u0)");
}

#[test]
fn records_are_found_wherever_shaders_pass_them() {
    let names = "Tagged Hit Attributes Traced Reported Meshlets Taken In Out Plain".split(' ');
    let structs: String = names.clone().skip(1).map(|name| format!("struct {name} {{ int a; }};")).collect();
    let source = r#"groupshared Meshlets shared_;
        [shader("closesthit")] void hit(inout Hit hit, in Attributes attributes) {}
        #define TRACE(p) TraceRay(scene, 0, 0, 0, 0, 0, ray, p)
        void trace(Reported given) { Plain other; Traced traced = (Traced)0; TRACE(traced); ReportHit(0, 0, given); }
        void amplify(Plain payload) { DispatchMesh(1, 1, 1, shared_); }
        void mesh(in payload Taken taken) {}
        void node(DispatchNodeInputRecord<In> input, [MaxRecords(1)] NodeOutput<Out> output, NodeOutput<In> again) {}"#;
    let file = read_with(&format!("struct [raypayload] Tagged {{ int a : read(caller); }}; {structs} {source}"), "");
    let found: Vec<_> = file.records().unwrap().into_iter().map(|record| record.name).collect();
    assert_eq!(found, names.take(9).collect::<Vec<_>>());
}
