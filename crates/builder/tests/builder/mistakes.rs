//! A mistake is an error at the call that makes it.

use dxschema_builder::{AtomicOperator, Builder, CastOperator, Emit, Field, Predicate, Resource, Stage, Type, TypeId};
use dxschema_runtime::ErrorKind;

use crate::{compute, refused};

#[test]
fn an_operand_of_the_wrong_type_is_named() {
    let mut b = compute();
    let id = b.thread_id(0).unwrap();
    let variable = b.variable(0.5).unwrap();
    refused(b.add(id, 0.5), "`right` of `add` is the float 0.5, but must be i32");
    refused(b.div(id, 2), "`left` of `div` is i32, but must be a float");
    refused(b.compare(Predicate::ORDERED_LESS, id, id), "`left` of `OrderedLess` is i32, but must be a float");
    refused(b.select(id, 1, 2), "`condition` of `select` is i32, but must be i1");
    refused(b.set(variable, id), "`value` of `set` is i32, but must be float");
    refused(
        b.cast(CastOperator::TRUNCATE, id, TypeId::I64),
        "`value` of `cast` is i32, but must be what Truncate can turn into i64",
    );
    refused(b.dot2(1.0, 2.0, id, 4.0), "`bx` of `Dot2` is i32, but must be one of f16, f32");
    refused(b.discard(true), "the stage Compute has no `Discard`");
    refused(b.start_vertex_location(), "`StartVertexLocation` needs shader model 6.8, not 6.2");
    assert_eq!(b.finish().unwrap().validate(), []);
}

#[test]
fn a_wrong_path_is_shown() {
    let mut b = compute();
    let id = b.thread_id(0).unwrap();
    let look = b.constant_buffer("Look", "b0", [("tint", Type::FLOAT.vector(3))]).unwrap();
    let out = b.resource("out", "u0", Resource::typed(Type::FLOAT.vector(2)).array(2)).unwrap();
    refused(b.load(look.member("tnit")), "`Look.tnit`: there is no member `tnit`; did you mean `tint`?");
    refused(b.load(look.member("tint")), "`Look.tint`: it has 3 scalars, not 1");
    refused(b.load(look.member("tint").at(3)), "`Look.tint[3]`: the index 3 is not below the length, which is 3");
    refused(
        b.load(look.at(0).at(id)),
        "`Look[0][_]`: DXIL cannot choose this component at run time; load all, and `select`",
    );
    refused(b.store(look.at(0).at(0), 1.0), "`Look[0][0]`: it cannot be written");
    refused(b.handle(&out), "`out`: it is an array of resources; choose one with `at`");
    refused(b.store(out.at(1).at(id).at(0), 1.0), "`out[1][_][0]`: a texel is written whole");
    refused(b.store_all(out.at(1).at(id), [id, id]), "`out[1][_]`: `value` of `store` is i32, but must be float");
    refused(
        b.atomic(AtomicOperator::ADD, out.at(0).at(0), 1),
        "`out[0][0]`: an atomic takes one integer of 32 or 64 bits",
    );
}

#[test]
fn a_wrong_declaration_is_refused() {
    let mut b = Builder::new(Stage::Pixel, (6, 0)).unwrap();
    refused(b.resource("s", "t0", Resource::sampler()), "the resource `s` needs a `s` register");
    refused(b.input("A", Type::HALF), "`float16_t` needs 16-bit types, which start at shader model 6.2");
    refused(
        b.input("SV_Coverage", Type::UINT),
        "`SV_Coverage` is in no signature here; call the operation that gives it",
    );
    refused(b.group_shared("tile", Type::UINT), "the stage Pixel has no group to share `tile`");
    assert!(b.output("SV_Position", Type::FLOAT.vector(4)).is_err());
    assert!(b.constant_buffer("B", "b0", [Field::new("a", Type::FLOAT.vector(2)).at(12)]).is_err());
    let nested = (0..40).fold(Type::FLOAT, |inner, _| Type::structure("S", [("a", inner.clone()), ("b", inner)]));
    assert_eq!(b.local("huge", nested).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(Builder::new(Stage::Pixel, (5, 0)).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn every_block_ends_once() {
    let mut b = compute();
    let (yes, no) = (b.block(), b.block());
    refused(b.break_if(true), "the cursor is in no `repeat` or `for_range`");
    b.branch(true, yes, no).unwrap();
    refused(b.ret(), "block 0 has ended; move the cursor to another");
    b.move_to(yes).unwrap();
    refused(b.finish(), "block 2 can run, but ends in no jump, branch or return");
}

#[test]
fn what_only_the_whole_shader_shows_is_refused_at_the_end() {
    let mut b = Builder::new(Stage::Vertex, (6, 0)).unwrap();
    let position = b.output("SV_Position", Type::FLOAT.vector(4)).unwrap();
    b.store(position.at(0), 1.0).unwrap();
    let error = b.finish().unwrap_err();
    assert_eq!((error.kind(), error.findings().is_empty()), (ErrorKind::Invalid, false));

    let mut b = compute();
    let out = b.resource("out", "u0", Resource::typed(Type::UINT)).unwrap();
    let id = b.thread_id(0).unwrap();
    let (is_first, mut inner) = (b.compare(Predicate::EQUAL, id, 0).unwrap(), id);
    b.if_then(is_first, |b| b.add(id, 1).map(|sum| inner = sum)).unwrap();
    b.store(out.at(0), inner).unwrap();
    assert_eq!(b.finish().unwrap_err().kind(), ErrorKind::Invalid);
}
