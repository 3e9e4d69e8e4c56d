//! What built code computes, against the same program in Rust.

use dxschema_builder::{Builder, Emit, Operation, Place, Predicate, Resource, Result, Type, Value, Variable};

use crate::compute;
use crate::interpreter::trace;

/// Builds a program, and checks what each of some threads stores, in order.
fn check(build: impl FnOnce(&mut Builder, Value, &Place) -> Result<()>, expected: impl Fn(u32) -> Vec<u32>) {
    let mut b = compute();
    let out = b.resource("out", "u0", Resource::structured(Type::UINT)).unwrap();
    let id = b.thread_id(0).unwrap();
    build(&mut b, id, &out.at(0)).unwrap();
    let shader = b.finish().unwrap();
    assert!(!shader.disassemble().unwrap().contains("alloca"));
    for thread in 1..12 {
        let stores = trace(shader.module().unwrap(), thread, Operation::RAW_BUFFER_STORE);
        assert_eq!(stores.iter().map(|operands| operands[2]).collect::<Vec<_>>(), expected(thread), "thread {thread}");
    }
}

fn update(
    b: &mut Builder,
    variable: Variable,
    change: impl FnOnce(&mut Builder, Value) -> Result<Value>,
) -> Result<()> {
    let old = b.get(variable)?;
    let new = change(b, old)?;
    b.set(variable, new)
}

fn output(b: &mut Builder, out: &Place, variable: Variable) -> Result<()> {
    let value = b.get(variable)?;
    b.store(out, value)
}

#[test]
fn a_variable_takes_the_value_of_the_way_that_ran() {
    let build = |b: &mut Builder, id, out: &Place| {
        let number = b.variable(id)?;
        b.repeat(|b| {
            let now = b.get(number)?;
            let is_done = b.compare(Predicate::EQUAL, now, 1)?;
            b.break_if(is_done)?;
            let low = b.and(now, 1)?;
            let is_odd = b.compare(Predicate::EQUAL, low, 1)?;
            b.if_else(
                is_odd,
                |b| update(b, number, |b, old| b.mul(old, 3).and_then(|tripled| b.add(tripled, 1))),
                |b| update(b, number, |b, old| b.shr_unsigned(old, 1)),
            )?;
            output(b, out, number)
        })
    };
    let collatz = |&number: &u32| (number != 1).then(|| if number % 2 == 1 { 3 * number + 1 } else { number / 2 });
    check(build, |thread| std::iter::successors(Some(thread), collatz).skip(1).collect());
}

#[test]
fn variables_swap_through_nested_loops() {
    let build = |b: &mut Builder, id, out: &Place| {
        let (first, second) = (b.variable(0)?, b.variable(1)?);
        b.for_range(0, id, |b, outer| {
            let is_skipped = b.compare(Predicate::EQUAL, outer, 2)?;
            b.continue_if(is_skipped)?;
            b.for_range(1, outer, |b, inner| {
                let is_far = b.compare(Predicate::UNSIGNED_LESS, 3, inner)?;
                b.if_then(is_far, |b| b.break_if(true))?;
                let (left, right) = (b.get(first)?, b.get(second)?);
                b.set(first, right)?;
                b.set(second, left)
            })?;
            update(b, first, |b, old| b.add(old, outer))
        })?;
        output(b, out, first)?;
        output(b, out, second)
    };
    check(build, |thread| {
        let (mut first, mut second) = (0, 1);
        for outer in (0..thread).filter(|&outer| outer != 2) {
            (1..outer.min(4)).for_each(|_| std::mem::swap(&mut first, &mut second));
            first += outer;
        }
        vec![first, second]
    });
}

#[test]
fn blocks_are_filled_in_any_order_and_a_cursor_stays_valid() {
    let build = |b: &mut Builder, id, out: &Place| {
        let result = b.variable(100)?;
        let early = b.cursor();
        let (end, small, five) = (b.block(), b.block(), b.block());
        b.switch(id, [(1, small), (2, small), (5, five), (6, end), (7, end)], five)?;
        b.move_to(end)?;
        output(b, out, result)?;
        b.ret()?;
        for (block, added) in [(five, 5), (small, 1)] {
            b.move_to(block)?;
            update(b, result, |b, old| b.add(old, added))?;
            b.jump(end)?;
        }
        b.move_to(early)?;
        let is_large = b.compare(Predicate::UNSIGNED_LESS, 6, id)?;
        b.if_then(is_large, |b| b.set(result, 200))
    };
    let added = |thread| match thread {
        1 | 2 => 1,
        6 | 7 => 0,
        _ => 5,
    };
    check(build, |thread| vec![if thread > 6 { 200 } else { 100 } + added(thread)]);
}

fn lamp() -> Type {
    let turn = Type::UINT.matrix(2, 3);
    Type::structure("Lamp", [("on", Type::UINT), ("turn", turn), ("cells", Type::UINT.vector(2).array(3).array(2))])
}

/// The operands of the loads that read a place, which `choose` finds with the thread's id, 1.
fn loads(
    resource: Resource,
    register: &str,
    traced: Operation,
    choose: impl FnOnce(&Place, Value) -> Place,
) -> Vec<Vec<u32>> {
    let mut b = compute();
    let source = b.resource("source", register, resource).unwrap();
    let out = b.resource("out", "u0", Resource::typed(Type::UINT)).unwrap();
    let id = b.thread_id(0).unwrap();
    for value in b.load_all(choose(&source, id)).unwrap() {
        b.store(out.at(0), value).unwrap();
    }
    trace(b.finish().unwrap().module().unwrap(), 1, traced)
}

#[test]
fn a_path_into_constants_gives_their_rows() {
    // A lamp has `on` in row 0, the columns of `turn` in rows 1 to 3, and `cells` in rows 4 to 9.
    let lamps = || Resource::constants(Type::structure("Lamps", [("lamps", lamp().array(2))]));
    let rows = |choose: fn(Place, Value) -> Place| {
        loads(lamps(), "b0", Operation::CBUFFER_LOAD_LEGACY, |it, id| choose(it.member("lamps"), id)).concat()
    };
    assert_eq!(rows(|lamps, _| lamps.at(0).member("turn")), [1, 2, 3]);
    assert_eq!(rows(|lamps, id| lamps.at(id).member("turn").at(1).at(2)), [13]);
    assert_eq!(rows(|lamps, id| lamps.at(id).member("cells").at(id).at(2)), [19]);
}

#[test]
fn a_path_into_a_buffer_gives_its_bytes() {
    // A lamp has `on` at byte 0, the columns of `turn` at 4, 12 and 20, and `cells` from 28 on.
    let bytes =
        |resource, choose: fn(&Place, Value) -> Place| loads(resource, "t0", Operation::RAW_BUFFER_LOAD, choose);
    let lamps = || Resource::structured(lamp());
    assert_eq!(bytes(lamps(), |it, _| it.at(7).member("turn").at(1)), [[7, 8, 1, 4], [7, 16, 1, 4], [7, 24, 1, 4]]);
    assert_eq!(bytes(lamps(), |it, id| it.at(id).member("cells").at(id)), [[1, 52, 15, 4], [1, 68, 3, 4]]);
    assert_eq!(bytes(Resource::raw(), |it, id| it.bytes(400, lamp()).member("cells").at(0).at(id)), [[436, 3, 4]]);
}

#[test]
fn an_array_of_resources_counts_from_its_first_register() {
    let handles = |choose: fn(&Place, Value) -> Place| {
        let handles = loads(Resource::typed(Type::UINT).array(None), "t5", Operation::CREATE_HANDLE, choose);
        handles.into_iter().find(|operands| operands[0] == 0).unwrap()
    };
    assert_eq!(handles(|it, _| it.at(2).at(0)), [0, 0, 7, 0]);
    assert_eq!(handles(|it, id| it.at(id).at(0)), [0, 0, 6, 1]);
    assert_eq!(handles(|it, id| it.at_uniform(id).at(0)), [0, 0, 6, 0]);
}
