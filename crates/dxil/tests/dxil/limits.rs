//! Depth and size: what is within the limits works, and what is past them is refused.

use dxschema_dxil::records::BlockCode;
use dxschema_dxil::{MAX_NESTING, Module, Printer};

use crate::support::{rewritten, with_records};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn nesting_is_bounded() {
    let shapes: [fn(usize) -> String; 6] = [
        |depth| format!("@a = external global i8{}", "*".repeat(depth)),
        |depth| format!("@a = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth)),
        |depth| format!("declare void @f({}i8{})", "void (".repeat(depth / 2), ")*".repeat(depth / 2)),
        |depth| format!("!a = !{{!0}} !0 = {}{}", "!{".repeat(depth), "}".repeat(depth)),
        |depth| {
            format!(
                "@a = global {}i32 ptrtoint (i32* @a to i32){}",
                "i32 xor (".repeat(depth),
                ", i32 1)".repeat(depth)
            )
        },
        |depth| {
            lines(depth, |index| format!("%{index} = type {{ %{} }}", index + 1)) + &format!("%{depth} = type {{}}")
        },
    ];
    for shape in shapes {
        rewritten(&Module::parse(&shape(MAX_NESTING - 4)).unwrap());
        for depth in [MAX_NESTING + 4, 20_000] {
            assert!(Module::parse(&shape(depth)).unwrap_err().message().contains("deeper than the limit of 128"));
        }
    }
}

#[test]
fn bitcode_cannot_hold_a_cycle_of_values() {
    let listing = "%a = type { i8 } @a = global [1 x [1 x i8*]] [[1 x i8*] [i8* @b]] @b = external global i8 @c = external global %a";
    let mut count = 0;
    let types = with_records(listing, BlockCode::TYPES, |code, operands| {
        if *code == 20 {
            operands[1] = count;
        }
        count += u64::from(![1, 19].contains(code));
    });
    assert!(Module::read(&types).unwrap_err().message().contains("a type contains itself"));
    let constants = with_records(listing, BlockCode::CONSTANTS, |code, operands| {
        if *code == 7 {
            operands[0] = 3;
        }
    });
    assert!(Module::read(&constants).unwrap_err().message().contains("a constant contains itself"));
}

#[test]
fn long_chains_need_no_stack() {
    const COUNT: usize = 20_000;
    let nodes = lines(COUNT, |index| format!("!{index} = !{{!{}}}", (index + 1) % COUNT));
    let structs = lines(COUNT, |index| format!("%s{index} = type {{ %s{}* }}", (index + 1) % COUNT));
    let listing =
        rewritten(&Module::parse(&format!("{structs} @a = external global %s0 !a = !{{!0}} {nodes}")).unwrap());
    assert!(listing.lines().count() > 2 * COUNT);
}

#[test]
fn a_small_module_cannot_ask_for_an_endless_listing() {
    let doubling = lines(60, |index| format!("%t{} = type void (%t{index}, %t{index})*", index + 1));
    let module = Module::parse(&format!("%t0 = type i8 {doubling} @a = external global %t60")).unwrap();
    assert!(module.write().unwrap().len() < 2048);
    assert_eq!(module.listing().unwrap_err().to_string(), "the listing would be longer than the limit of 256 MiB");
    let piece = Printer::new(&module).value(None, module.global("a").unwrap());
    assert!(piece.len() < 5000 && piece.ends_with("..."));
}

#[test]
fn integers_have_a_limit() {
    let error = Module::parse(&format!("@a = global i8000 {}", "9".repeat(2000))).unwrap_err();
    assert!(error.message().contains("up to 4096 bits"));
}
