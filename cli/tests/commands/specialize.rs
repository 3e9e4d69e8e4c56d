//! `dxschema specialize`.

use crate::harness::{run, run_with_input};

fn patch_me() -> std::path::PathBuf {
    corpus::fixtures().join("cases/engines/patch_me.dxil")
}

#[test]
fn the_result_is_signed_and_has_its_constants_and_its_thread_group() {
    let fixed =
        run(&[&"specialize", &"--set", &"fancy=0", &patch_me(), &"--thread-group", &"16,4,1", &"-o", &"-"]).expect(0);
    run_with_input(&[&"validate", &"-"], &fixed.bytes).expect(0);
    let listing = String::from_utf8(run_with_input(&[&"disassemble", &"-"], &fixed.bytes).expect(0).bytes).unwrap();
    assert!(listing.contains("!{i32 16, i32 4, i32 1}") && !listing.contains("Sin(") && !listing.contains(" br "));
}

#[test]
fn a_mistake_writes_nothing() {
    let mistakes = [
        ("--set=fancyy=0", 1, "did you mean `fancy`?"),
        ("--set=fancy", 2, "is not NAME=VALUE"),
        ("--thread-group=8,8", 2, "three numbers"),
        ("--thread-group=64,64,1", 1, "nothing was written"),
    ];
    for (argument, status, message) in mistakes {
        let refused = run(&[&"specialize", &patch_me(), &argument, &"-o", &"-"]).expect(status);
        assert!(refused.bytes.is_empty() && refused.stderr.contains(message), "{argument}: {}", refused.stderr);
    }
}
