use super::*;

fn i8(value: u64) -> Operand {
    Operand::Integer { bits: 8, value }
}

fn i32(value: u64) -> Operand {
    Operand::Integer { bits: 32, value }
}

fn list(operands: &[Operand]) -> Operand {
    Operand::List(operands.to_vec())
}

fn text(text: &str) -> Operand {
    Operand::String(text.into())
}

/// `centroid float2 uv[2] : UV3` at `r5.zw` of stream 1.
fn operands(form: Form) -> Vec<Operand> {
    let small = if form == Form::Dxil { i8 } else { i32 };
    let indices = list(&[i32(3), i32(4)]);
    let mut operands = vec![i32(7), text("UV"), small(9), small(0), indices, small(3), i32(2), i8(2), i32(5), i8(2)];
    match form {
        Form::Dxil => operands.push(list(&[0, 1, 2, 2, 3, 3].map(i32))),
        Form::Llvm => operands.extend([i8(3), i8(2), i32(1)]),
    }
    operands
}

fn read_with(form: Form, changes: &[(usize, Operand)]) -> Result<Element, ReadError> {
    let mut operands = operands(form);
    for (at, operand) in changes {
        operands[*at] = operand.clone();
    }
    Element::read_checked(&Operand::List(operands), form)
}

fn refusal(form: Form, at: usize, operand: Operand) -> String {
    read_with(form, &[(at, operand)]).unwrap_err().to_string()
}

#[test]
fn both_forms_hold_the_same_element() {
    let element = Element {
        id: 7,
        name: "UV".into(),
        component_type: ComponentType::F32,
        kind: SemanticKind::ARBITRARY,
        indices: vec![3, 4],
        interpolation: InterpolationMode::LINEAR_CENTROID,
        rows: 2,
        columns: 2,
        start_row: Some(5),
        start_column: Some(2),
        usage_mask: ComponentMask::X | ComponentMask::Y,
        dynamic_index_mask: ComponentMask::Y,
        stream: 1,
    };
    for form in [Form::Dxil, Form::Llvm] {
        assert_eq!(read_with(form, &[]).as_ref(), Ok(&element));
        assert_eq!(element.write(form), Operand::List(operands(form)));
    }
}

#[test]
fn unallocated_markers_and_absent_tags_round_trip() {
    let changes = [(8, i32(0xFFFF_FFFF)), (9, i8(0xFF)), (10, Operand::Null)];
    let element = read_with(Form::Dxil, &changes).unwrap();
    assert_eq!((element.start_row, element.start_column, element.stream), (None, None, 0));
    let Operand::List(written) = element.write(Form::Dxil) else { panic!("not a node") };
    assert_eq!(written[8..], changes.map(|(_, operand)| operand));
    let sign_extended = [(8, i32(u64::MAX)), (9, i8(u64::MAX)), (10, Operand::Null)];
    assert_eq!(read_with(Form::Dxil, &sign_extended), Ok(element));
}

#[test]
fn unknown_tags_are_skipped() {
    let tags = list(&[i32(1), text("symbol"), i32(0), i32(2)]);
    assert_eq!(read_with(Form::Dxil, &[(10, tags)]).unwrap().stream, 2);
}

#[test]
fn the_node_must_have_its_forms_operands() {
    let message = |node: Operand, form| Element::read(&node, form).unwrap_err().to_string();
    assert_eq!(message(Operand::Null, Form::Llvm), "a signature element is null");
    assert_eq!(message(i32(1), Form::Llvm), "a signature element is not a node");
    assert_eq!(message(list(&operands(Form::Dxil)), Form::Llvm), "a signature element has 11 operands instead of 13");
    assert_eq!(message(list(&operands(Form::Llvm)), Form::Dxil), "a signature element has 13 operands instead of 11");
}

#[test]
fn each_operand_of_the_wrong_type_has_its_own_message() {
    let mut messages: Vec<_> = (0..13).map(|at| refusal(Form::Llvm, at, Operand::Null)).collect();
    assert_eq!(messages[1], "expected a string for a signature element's semantic name");
    assert_eq!(messages[4], "expected a list for a signature element's semantic indices");
    assert_eq!(messages[8], "expected an integer for a signature element's start row");
    messages.push(refusal(Form::Llvm, 4, list(&[text("0")])));
    messages.push(refusal(Form::Dxil, 10, i32(0)));
    messages.push(refusal(Form::Dxil, 10, list(&[text("0"), i32(0)])));
    messages.sort();
    messages.dedup();
    assert_eq!(messages.len(), 16);
    assert_eq!(refusal(Form::Dxil, 10, list(&[i32(0)])), "a signature element's last tag has no value");
}

#[test]
fn nothing_is_cut_down_to_fit() {
    assert_eq!(refusal(Form::Llvm, 7, i32(0x102)), "258 is too large for a signature element's column count");
    let too_long = |at, operand| read_with(Form::Llvm, &[(at, operand)]).unwrap_err();
    assert_eq!(too_long(4, list(&vec![i32(0); 257])), ReadError::TooLong("semantic indices", 256));
    assert_eq!(too_long(1, text(&"A".repeat(1025))), ReadError::TooLong("semantic name", 1024));
    let element = Element { kind: SemanticKind(0x103), ..Element::default() };
    assert_eq!(Element::read(&element.write(Form::Dxil), Form::Dxil), Ok(element));
}

#[test]
fn each_bad_value_is_read_and_breaks_its_own_rule() {
    for (at, operand, rule, message) in [
        (2, i32(200), "component-type", "has the unknown component type 200"),
        (3, i32(200), "kind", "has the unknown semantic kind 200"),
        (5, i32(9), "interpolation", "has the unknown interpolation mode 9"),
        (7, i8(0), "columns", "has 0 columns, but must have 1 to 4"),
        (7, i8(5), "columns", "has 5 columns, but must have 1 to 4"),
        (9, i8(4), "start-column", "starts in column 4, but the last is 3"),
        (8, i32(0xFFFF_FFFF), "half-allocated", "marks only one of its start row and start column as unallocated"),
        (9, i8(0xFF), "half-allocated", "marks only one of its start row and start column as unallocated"),
        (10, i8(16), "usage-mask", "has the usage mask 16, which is wider than four bits"),
        (11, i8(16), "dynamic-index-mask", "has the dynamic index mask 16, which is wider than four bits"),
        (12, i32(4), "stream", "is in stream 4, but the last is 3"),
        (6, i32(3), "index-count", "has 2 semantic indices for 3 rows"),
    ] {
        let mut operands = operands(Form::Llvm);
        operands[at] = operand;
        let node = Operand::List(operands);
        let findings = Element::read(&node, Form::Llvm).unwrap().check();
        let rules: Vec<_> = findings.iter().map(|finding| finding.rule).collect();
        assert_eq!(rules, [format!("metadata-element-{rule}")]);
        assert_eq!(findings[0].message, format!("`UV` {message}"));
        assert_eq!(Element::read_checked(&node, Form::Llvm), Err(ReadError::Rule(findings[0].clone())));
    }
}
