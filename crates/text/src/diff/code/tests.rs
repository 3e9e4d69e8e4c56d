use super::{changes, listing};

/// The lines that are removed or added between two bodies of `main`, which `rest` follows.
fn changed(old: &str, new: &str, rest: [&str; 2]) -> Vec<String> {
    let whole = |body: &str, rest: &str| format!("%T = type {{ i32 }}\ndefine void @main() {{\n{body}\n}}\n{rest}");
    changed_in(&whole(old, rest[0]), &whole(new, rest[1]))
}

fn changed_in(old: &str, new: &str) -> Vec<String> {
    let lines = changes(&listing::sections(old), &listing::sections(new)).into_iter().flat_map(|it| it.hunks.concat());
    lines.filter(|line| !line.starts_with(' ')).collect()
}

const SUM: &str = "%1 = call float @a()\n%2 = call float @b()\n%3 = fadd float %1, %2\nret float %3";

#[test]
fn another_operand_is_a_change_and_another_name_is_none() {
    assert_eq!(changed(SUM, &SUM.replace("%1", "%first.i").replace("%3", "%\"a sum; 3\""), [""; 2]), [""; 0]);
    let swapped = SUM.replace("%1, %2", "%2, %1");
    assert_eq!(changed(SUM, &swapped, [""; 2]), ["-%3 = fadd float %1, %2", "+%3 = fadd float %2, %1"]);
    assert_eq!(changed("%1 = alloca %T", "%1 = alloca %U", ["", "%U = type { i8 }"]).len(), 2);
}

#[test]
fn the_users_of_an_edited_line_have_not_changed() {
    assert_eq!(changed(SUM, &SUM.replace("@a", "@c"), [""; 2]), ["-%1 = call float @a()", "+%1 = call float @c()"]);
}

#[test]
fn a_branch_to_another_block_is_a_change() {
    let body = "br i1 true, label %1, label %done\n; <label>:1   ; preds = %0\nbr label %done\ndone:\nret void";
    assert_eq!(changed(body, &body.replace("%1,", "%7,").replace(":1", ":7").replace("done", "end"), [""; 2]), [""; 0]);
    assert_eq!(
        changed(body, &body.replace("br label %done", "br label %1"), [""; 2]),
        ["-br label %done", "+br label %1"]
    );
}

#[test]
fn metadata_counts_by_what_it_says_and_debug_information_not_at_all() {
    let (old, new) =
        ("br label %0, !dbg !1, !hint !2", "call void @llvm.dbg.value(metadata !1)\nbr label %0, !hint !3");
    assert_eq!(changed(old, new, ["!2 = distinct !{!2, i32 1}", "!3 = distinct !{!3, i32 1}"]), [""; 0]);
    assert_eq!(changed(old, new, ["!2 = distinct !{!2, i32 1}", "!3 = distinct !{!3, i32 2}"]).len(), 2);
}

#[test]
fn an_insertion_into_a_real_listing_is_one_line() {
    let mut tried = 0;
    for path in corpus::case_files("listings/operations", &["ll"]) {
        let old = std::fs::read_to_string(&path).unwrap();
        // Every number but that of the entry block gets another.
        let renumber = |text: String, digit| {
            ["%", "<label>:"]
                .iter()
                .fold(text, |text, sign| text.replace(&format!("{sign}{digit}"), &format!("{sign}0{digit}")))
        };
        let has_unnamed_parameters = old.lines().any(|line| line.starts_with("define") && !line.contains("()"));
        let renumbered = if has_unnamed_parameters { old.clone() } else { (1..=9).fold(old.clone(), renumber) };
        let lines: Vec<&str> = renumbered.lines().collect();
        let results: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].starts_with("  %")).collect();
        for &at in results.iter().step_by(results.len() / 3 + 1) {
            // It looks like its neighbour, which makes it hard to place.
            let value = lines[at].split_once(" = ").unwrap().1;
            let inserted = format!("  %inserted = {value}");
            let new = [&lines[..at], &[&inserted], &lines[at..]].concat().join("\n");
            let changed = changed_in(&old, &new);
            assert!(matches!(&changed[..], [line] if line.starts_with('+') && line.ends_with(value)), "{changed:?}");
            tried += 1;
        }
    }
    assert!(tried > 10);
}

#[test]
fn a_name_for_the_entry_block_is_no_change() {
    let body = "br label %next\nnext:\n%x = phi i32 [ 1, %0 ], [ %x, %next ]\nbr label %next";
    let named = format!("entry:\n{}", body.replace("%0", "%entry"));
    assert_eq!(changed(body, &named, [""; 2]), [""; 0]);
    assert_eq!(changed(&named, &body.replace("1,", "2,"), [""; 2]).len(), 2);
}

#[test]
fn changes_in_repetitive_code_are_shown_and_nothing_else() {
    for period in [1, 3] {
        let body = |edit: &dyn Fn(usize, String) -> String| {
            let line =
                |at: usize| format!("%v{} = {} float %v{at}, 2.0\n", at + 1, ["fmul", "fadd", "fsub"][at % period]);
            (0..11_000).map(|at| edit(at, line(at))).collect::<String>()
        };
        let old = body(&|_, line| line);
        let edited = body(&|at, line| if at % 100 == 7 { line.replace("2.0", "3.0") } else { line });
        assert_eq!(changed(&old, &edited, [""; 2]).len(), 2 * 110);
        let inserted = |at: usize, count: usize| {
            (0..count).map(|own| format!("%w{at}.{own} = fdiv float %v{at}, 5.0\n")).collect::<String>()
        };
        let longer = body(&|at, line| inserted(at, if at == 50 { 300 } else { usize::from(at % 100 == 7) }) + &line);
        assert_eq!(changed(&old, &longer, [""; 2]).len(), 300 + 110);
    }
}
