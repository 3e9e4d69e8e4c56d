//! Signature elements in both of their forms.

use dxschema_dxil::Module;
use dxschema_dxil::dx::{self, Reader, Writer};
use dxschema_reflect::elements::{Element, Form};
use dxschema_runtime::semantics::InterpolationMode;

/// `centroid float2 uv[2] : UV3` at `r5.zw` of stream 1.
const DXIL: &str = "i32 7, !\"UV\", i8 9, i8 0, !1, i8 3, i32 2, i8 2, i32 5, i8 2, !2";
const LLVM: &str = "i32 7, !\"UV\", i32 9, i32 0, !1, i32 3, i32 2, i8 2, i32 5, i8 2, i8 3, i8 2, i32 1";

fn module(operands: &str) -> Module {
    let others = "!1 = !{i32 3, i32 4} \n !2 = !{i32 0, i32 1, i32 2, i32 2, i32 3, i32 3}";
    Module::parse(&format!("!element = !{{!0}} \n !0 = !{{{operands}}} \n {others}")).unwrap()
}

fn node(module: &Module) -> dx::Link {
    module.named("element").unwrap().nodes[0].into()
}

fn read(operands: &str, form: Form) -> dx::Result<Element> {
    let module = module(operands);
    Element::read(&Reader::new(&module), node(&module), form)
}

#[test]
fn both_forms_hold_the_same_element() {
    let element = read(DXIL, Form::Dxil).unwrap();
    assert_eq!((element.id, element.start_row, element.start_column, element.stream), (7, Some(5), Some(2), 1));
    assert_eq!((element.usage_mask.0, element.dynamic_index_mask.0), (3, 2));
    assert_eq!((element.interpolation, &element.indices[..]), (InterpolationMode::LINEAR_CENTROID, &[3, 4][..]));
    assert_eq!(read(LLVM, Form::Llvm).unwrap(), element);
    for (operands, form) in [(DXIL, Form::Dxil), (LLVM, Form::Llvm)] {
        let mut written = Module::default();
        let link = element.write(&mut Writer::new(&mut written), form);
        written.set_named("element", link.node());
        assert_eq!(written.listing().unwrap(), module(operands).listing().unwrap());
    }
}

#[test]
fn a_wrong_shape_is_refused_in_its_place() {
    let message = |operands: &str| read(operands, Form::Llvm).unwrap_err().to_string();
    assert_eq!(message(DXIL), "in a signature element, a node has 11 operands instead of 13");
    let start_row = message(&LLVM.replace("i32 5", "null"));
    assert_eq!(start_row, "in a signature element, operand 8 (start row) is not an integer");
}

#[test]
fn each_bad_value_is_read_and_breaks_its_own_rule() {
    for (at, operand, rule, message) in [
        (2, "i32 200", "metadata-element-component-type", "has the unknown component type 200"),
        (3, "i32 200", "metadata-element-kind", "has the unknown semantic kind 200"),
        (5, "i32 9", "metadata-element-interpolation", "has the unknown interpolation mode 9"),
        (7, "i8 5", "metadata-element-columns", "has 5 columns, but must have 1 to 4"),
        (9, "i8 4", "metadata-element-start-column", "starts in column 4, but the last is 3"),
        (
            8,
            "i32 -1",
            "metadata-element-half-allocated",
            "marks only one of its start row and start column as unallocated",
        ),
        (10, "i8 16", "metadata-element-usage-mask", "has the usage mask 16, which is wider than four bits"),
        (
            11,
            "i8 16",
            "metadata-element-dynamic-index-mask",
            "has the dynamic index mask 16, which is wider than four bits",
        ),
        (12, "i32 4", "metadata-element-stream", "is in stream 4, but the last is 3"),
        (6, "i32 3", "metadata-element-index-count", "has 2 semantic indices for 3 rows"),
    ] {
        let mut operands: Vec<&str> = LLVM.split(", ").collect();
        operands[at] = operand;
        let module = module(&operands.join(", "));
        let reader = &Reader::new(&module);
        let findings = Element::read(reader, node(&module), Form::Llvm).unwrap().check();
        assert_eq!(findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), [rule]);
        let refusal = Element::read_checked(reader, node(&module), Form::Llvm).unwrap_err();
        assert_eq!(refusal.to_string(), format!("`UV` {message}"));
    }
}
