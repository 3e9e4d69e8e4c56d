//! Records that our writer never makes: older forms that LLVM still reads, and faults that it refuses.

use dxschema_dxil::Module;
use dxschema_dxil::records::{BlockCode, Entry, Stream};

use crate::support::{assert_same, rewritten, with_records};

const LISTING: &str = "
%pair = type { i32, float }
%twin = type { i32, float }
@text = constant [3 x i8] c\"ab\\00\"
@values = global %pair { i32 1, float 2.0 }
@others = external global %twin
define i32 @main(i32* %p, i1 %c) nounwind {
  %a = alloca i32
  %b = load i32, i32* %p, align 4
  store i32 %b, i32* %a
  %d = getelementptr inbounds i32, i32* %p, i32 %b
  %e = select i1 %c, i32 %b, i32 7
  %f = icmp eq i32 %e, %b
  %g = call i32 @main(i32* %d, i1 %f)
  %h = add i32 %g, %e
  br i1 %f, label %yes, label %no
yes:
  br label %no
no:
  ret i32 %h
}
!named = !{!0}
!0 = !{i32 1, !\"s\"}
";

/// A change to the records with one code in one kind of block.
type Change = (BlockCode, u32, fn(&mut u32, &mut Vec<u64>));

fn changed((block, wanted, change): Change) -> Result<Module, dxschema_dxil::BitcodeError> {
    let mut count = 0;
    let bitcode = with_records(LISTING, block, |code, operands| {
        if *code == wanted {
            change(code, operands);
            count += 1;
        }
    });
    assert!(count > 0, "there is no record {wanted} in {block}");
    Module::read(&bitcode)
}

#[test]
fn older_records_give_the_same_module() {
    let changes: [Change; 9] = [
        (BlockCode::FUNCTION, 20, |_, load| _ = load.remove(1)),
        (BlockCode::FUNCTION, 44, |code, _| *code = 24),
        (BlockCode::FUNCTION, 43, |code, address| (*code, *address) = (30, address[2..].to_vec())),
        (BlockCode::FUNCTION, 29, |code, _| *code = 5),
        (BlockCode::FUNCTION, 28, |code, _| *code = 9),
        (BlockCode::FUNCTION, 34, |_, call| (call[1], _) = (0, call.remove(2))),
        (BlockCode::CONSTANTS, 22, |code, data| (*code, _) = (9, data.pop())),
        (BlockCode::ATTRIBUTES, 2, |code, list| (*code, *list) = (1, vec![u32::MAX.into(), 1 << 5])),
        (BlockCode::MODULE, 8, |_, function| function.truncate(8)),
    ];
    let wanted = Module::parse(LISTING).unwrap().listing().unwrap();
    for change in changes {
        assert_same(&rewritten(&changed(change).unwrap()), &wanted, change.1);
    }
}

#[test]
fn faulty_records_are_refused() {
    let faults: [(Change, &str); 17] = [
        ((BlockCode::ATTRIBUTE_GROUPS, 3, |_, group| group.extend([3, 97])), "has no end"),
        ((BlockCode::FUNCTION, 2, |_, add| add[2] = 13), "no arithmetic"),
        ((BlockCode::FUNCTION, 2, |_, add| add[1] = 2), "has type `i1`, but is used as `i32`"),
        ((BlockCode::FUNCTION, 2, |_, add| add[1] = u64::from(u32::MAX) - 9), "never defined"),
        ((BlockCode::FUNCTION, 2, |code, _| *code = 63), "not the code of an instruction"),
        ((BlockCode::FUNCTION, 11, |_, branch| branch[0] = 3), "no basic block 3"),
        ((BlockCode::FUNCTION, 1, |_, blocks| blocks[0] = 2), "no basic block 2"),
        ((BlockCode::FUNCTION, 1, |_, blocks| blocks[0] = 1 << 40), "cannot declare"),
        ((BlockCode::FUNCTION, 20, |_, load| load[2] = 31), "alignment"),
        ((BlockCode::FUNCTION, 34, |_, call| _ = call.pop()), "too few operands"),
        ((BlockCode::FUNCTION, 34, |_, call| call.push(1)), "1 operands too many"),
        ((BlockCode::TYPES, 1, |_, count| count[0] += 1), "the type table claims"),
        ((BlockCode::TYPES, 7, |_, integer| integer[0] = 0), "cannot have this width"),
        ((BlockCode::CONSTANTS, 7, |_, aggregate| aggregate.reverse()), "but is used as"),
        ((BlockCode::METADATA, 3, |_, tuple| tuple[0] = 99), "never defined"),
        ((BlockCode::METADATA, 10, |_, root| root[0] = 0), "not a node"),
        ((BlockCode::MODULE, 8, |_, function| function[2] = 1), "defines 0 functions, but has 1 bodies"),
    ];
    for (change, wanted) in faults {
        let error = changed(change).unwrap_err();
        assert!(error.message().contains(wanted), "{wanted}: {error}");
    }
}

#[test]
fn what_only_the_verifier_refuses_is_held() {
    let empty_block = changed((BlockCode::FUNCTION, 1, |_, blocks| blocks[0] = 4)).unwrap();
    assert!(rewritten(&empty_block).contains("; No predecessors!\n}"));
    let predicate = changed((BlockCode::FUNCTION, 28, |_, compare| compare[2] = 99)).unwrap();
    assert!(rewritten(&predicate).contains("icmp unknown i32"));
}

#[test]
fn equal_names_are_merged_or_numbered() {
    let structs = changed((BlockCode::TYPES, 19, |_, name| *name = vec![b's'.into()])).unwrap();
    assert!(rewritten(&structs).contains("@others = external global %s\n"));
    let values = changed((BlockCode::SYMBOL_TABLE, 1, |_, symbol| *symbol = vec![symbol[0], b'v'.into()])).unwrap();
    assert!(Module::parse(&rewritten(&values)).is_ok());
}

#[test]
fn a_use_list_orders_the_predecessors() {
    let mut stream = Stream::read(&Module::parse(LISTING).unwrap().write().unwrap()).unwrap();
    assert!(rewritten(&Module::read(&stream.write()).unwrap()).contains("; preds = %yes, %0\n"));
    let swap = Entry::Record { abbreviation: 3, code: 2, operands: vec![1, 0, 2] };
    let end_of_body = stream.entries.len() - 2;
    let block = [Entry::Enter { block: BlockCode::USE_LISTS, width: 3 }, swap, Entry::End];
    stream.entries.splice(end_of_body..end_of_body, block);
    assert!(rewritten(&Module::read(&stream.write()).unwrap()).contains("; preds = %0, %yes\n"));
}

#[test]
fn unknown_blocks_and_trailing_bytes_are_irregular() {
    let mut stream = Stream::read(&Module::parse(LISTING).unwrap().write().unwrap()).unwrap();
    stream.entries.splice(2..2, [Entry::Enter { block: BlockCode(77), width: 2 }, Entry::End]);
    stream.padding = vec![0; 4];
    let module = Module::read(&stream.write()).unwrap();
    let messages: Vec<_> = module.irregularities().iter().map(|error| error.message()).collect();
    assert_eq!(messages, ["block 77 has no meaning here", "there are bytes outside the module"]);
    assert_eq!(Stream::read(&stream.write()).unwrap(), stream);
}

#[test]
fn a_code_that_the_records_cannot_keep_is_refused() {
    let bitcode = with_records(LISTING, BlockCode::TYPES, |code, _| *code = u32::MAX);
    assert!(Stream::read(&bitcode).unwrap_err().message().contains("code is past the limit"));
}

#[test]
fn a_number_of_any_width_comes_back_from_any_place_in_a_record() {
    let mut stream = Stream::default();
    stream.entries.push(Entry::Enter { block: BlockCode(77), width: 3 });
    for (width, place) in (0..64).flat_map(|width| (0..14).map(move |place| (width, place))) {
        let operands = [vec![3; place], vec![1 << width, u64::MAX >> width, 40]].concat();
        stream.entries.push(Entry::Record { abbreviation: 3, code: width, operands });
    }
    stream.entries.push(Entry::End);
    assert_eq!(Stream::read(&stream.write()).unwrap(), stream);
}
