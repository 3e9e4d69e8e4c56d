use dxschema::container::PartType;
use dxschema::program::Program;
use dxschema::semantics::InterpolationMode;
use dxschema::stages::TessellatorDomain;
use dxschema::{Container, Version};

use super::*;
use crate::elements::Form;
use crate::hlsl;
use dxschema_dxil::Module;

const VALIDATOR: Validator = Validator(Version::new(1, 8));

fn packed(members: &str, point: SignaturePoint) -> Vec<Element> {
    let file = hlsl::read(&format!("struct Io {{ {members} }};"), &hlsl::Options::default()).unwrap();
    let declared = crate::signature::pack(&file.structure("Io").unwrap().unwrap(), Options::new(point)).unwrap();
    declared.into_iter().map(|declared| declared.element).collect()
}

fn rules_of(elements: &[Element], options: Options) -> Vec<&'static str> {
    check(elements, options, VALIDATOR).iter().map(|finding| finding.rule).collect()
}

fn put(element: &mut Element, row: u32, column: u8) {
    (element.start_row, element.start_column) = (Some(row), Some(column));
}

#[test]
fn each_fault_breaks_its_rule() {
    let members = "float2 a : A; float b : B; uint2 c[2] : C; uint layer : SV_RenderTargetArrayIndex; \
        bool front : SV_IsFrontFace; uint sample_index : SV_SampleIndex; float clip : SV_ClipDistance; \
        float cull : SV_CullDistance; float cull1 : SV_CullDistance1;";
    let (legal, options) = (packed(members, SignaturePoint::PS_IN), Options::new(SignaturePoint::PS_IN));
    assert_eq!(rules_of(&legal, options), [""; 0]);
    type Change = fn(&mut [Element]);
    let cases: [(Change, &str); 19] = [
        (|all| all[0].name = "".into(), "semantic-name"),
        (|all| all[3].name = "SV_ViewportArrayIndex".into(), "semantic-name"),
        (|all| all[3].kind = SemanticKind::VERTEX_ID, "semantic-unavailable"),
        (|all| all[3].kind = SemanticKind::COVERAGE, "semantic-unavailable"),
        (|all| all[3].indices = vec![1], "semantic-index"),
        (|all| all[1].name = "a".into(), "semantic-duplicate"),
        (|all| all[3].component_type = ComponentType::F32, "element-type"),
        (|all| all[4].component_type = ComponentType::I1, "element-type"),
        (|all| all[2].interpolation = InterpolationMode::LINEAR, "interpolation"),
        (|all| (all[1].start_row, all[1].start_column) = (None, None), "allocation"),
        (|all| put(&mut all[5], 9, 0), "allocation"),
        (|all| put(&mut all[2], 31, 0), "out-of-range"),
        (|all| put(&mut all[0], 9, 3), "out-of-range"),
        (|all| put(&mut all[1], 0, 1), "overlap"),
        (|all| all[1].interpolation = InterpolationMode::LINEAR_SAMPLE, "row-sharing"),
        (|all| put(&mut all[3], 1, 2), "row-sharing"),
        (|all| put(&mut all[3], 3, 2), "row-sharing"),
        (|all| (put(&mut all[7], 9, 0), put(&mut all[8], 10, 0)).1, "clip-cull-rows"),
        (|all| all[0].stream = 1, "stream"),
    ];
    for (case, (change, rule)) in cases.into_iter().enumerate() {
        let mut elements = legal.clone();
        change(&mut elements);
        assert_eq!(rules_of(&elements, options), [format!("signature-{rule}")], "case {case}");
    }
}

#[test]
fn the_verdict_depends_on_the_options() {
    let elements = packed("float a : A; min16float b : B; uint rate : SV_ShadingRate;", SignaturePoint::VS_OUT);
    let mut options = Options::new(SignaturePoint::VS_OUT);
    (options.native_16bit, options.shader_model) = (true, Version::new(6, 3));
    assert_eq!(rules_of(&elements, options), ["signature-row-sharing", "signature-semantic-unavailable"]);

    let factors = packed("float edges[3] : SV_TessFactor;", SignaturePoint::PC_OUT);
    let mut options = Options::new(SignaturePoint::PC_OUT);
    options.domain = Some(TessellatorDomain::QUAD);
    assert_eq!(rules_of(&factors, options), ["signature-tessellation-factors"]);

    let mut front = packed("bool front : SV_IsFrontFace;", SignaturePoint::PS_IN);
    front[0].component_type = ComponentType::I1;
    assert_eq!(check(&front, Options::new(SignaturePoint::PS_IN), Validator(Version::new(1, 1))), []);
    let unbound = check(&front, Options::new(SignaturePoint::PS_IN), Validator(Version::new(0, 0)));
    assert_eq!(unbound[0].rule, "signature-element-type");
}

#[test]
fn streams_have_their_own_rows_and_semantics() {
    let mut elements =
        [packed("float4 a : A;", SignaturePoint::GS_OUT), packed("float4 a : A;", SignaturePoint::GS_OUT)].concat();
    let options = Options::new(SignaturePoint::GS_OUT);
    assert_eq!(
        check(&elements, options, VALIDATOR)[0].to_string(),
        "GSOut[1]: `A` at row 0, column 0 has the index 0, which an earlier element already has"
    );
    elements[1].stream = 3;
    assert_eq!(rules_of(&elements, options), [""; 0]);
}

#[test]
fn render_targets_and_depths_are_checked() {
    let mut elements = packed("float4 c : SV_Target1; float d : SV_Depth;", SignaturePoint::PS_OUT);
    elements.extend(packed("float d : SV_DepthLessEqual;", SignaturePoint::PS_OUT));
    put(&mut elements[0], 0, 0);
    let options = Options::new(SignaturePoint::PS_OUT);
    assert_eq!(rules_of(&elements, options), ["signature-allocation", "signature-semantics-exclusive"]);
    assert_eq!(rules_of(&vec![elements[0].clone(); 1000], options), ["signature-out-of-range"]);
}

#[test]
fn compiled_signatures_are_legal_and_survive_both_forms() {
    let mut count = 0;
    for (path, bytes) in corpus::containers() {
        let container = Container::parse(&bytes).unwrap();
        let Some(program) = container.part(PartType::DXIL) else { continue };
        let module = Module::read_declarations(program.view::<Program>().unwrap().bitcode).unwrap();
        let metadata = Metadata::read(&module).unwrap();
        for entry in &metadata.entries {
            assert_eq!(check_entry(&metadata, entry), [], "{}", path.display());
            for element in entry.signatures.iter().flatten() {
                for form in [Form::Dxil, Form::Llvm] {
                    assert_eq!(Element::read_checked(&element.write(form), form).as_ref(), Ok(element));
                }
                count += 1;
            }
        }
    }
    assert!(count > 20);
}
