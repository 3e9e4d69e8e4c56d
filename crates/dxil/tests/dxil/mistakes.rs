//! Each mistake in a listing is named, at its place.

use dxschema_dxil::Module;

/// Parses a listing whose mistake is between `«` and `»`, and returns the message and the help.
#[track_caller]
fn refusal(marked: &str) -> String {
    let (start, listing) = (marked.find('«').unwrap(), marked.replace(['«', '»'], ""));
    let error = Module::parse(&listing).err().unwrap_or_else(|| panic!("accepted: {marked}"));
    let span = start..marked.find('»').unwrap() - '«'.len_utf8();
    assert_eq!(error.span(), span, "{marked}: {error} at `{}`", &listing[error.span()]);
    format!("{}; {}", error.message(), error.help().unwrap_or_default())
}

#[test]
fn in_a_module() {
    for (marked, wanted) in [
        ("«defne» void @f()", "did you mean `define`?"),
        ("target triple = «\"»dxil", "never closed"),
        ("declare void @f(«»", "but the listing ends"),
        ("declare void @f(«flaot»)", "did you mean `float`?"),
        ("declare void @f(«void»)", "only the result"),
        ("declare void @f(«%Handel») %Handle = type {}", "did you mean `%Handle`?"),
        ("declare void @f(i32 «nounwind»)", "a parameter cannot have"),
        ("declare void @f()\ndeclare void «@f»()", "already defined on line 1"),
        ("declare «internal» void @f()", "cannot have this linkage"),
        ("«%a» = type { [2 x %a] }", "contains itself"),
        ("%a = type { «void*» }", "nothing can point"),
        ("%a = type { «<0 x i32>» }", "a vector has from 1"),
        ("@a = global «i0» 0", "from 1 to"),
        ("@a = global float «0.1»", "the nearest `float` is `0x3FB99999A0000000`"),
        ("@a = global float «1»", "write `1.0`"),
        ("@a = global i8 «256»", "`256` does not fit in `i8`"),
        ("@a = global i8 «-129»", "does not fit"),
        ("@a = global i1 «2»", "does not fit"),
        ("@a = global i16 «u0x10000»", "does not fit"),
        ("@a = global i64 «18446744073709551616»", "does not fit"),
        ("@a = global i64 «-9223372036854775809»", "does not fit"),
        ("@a = global half «0xH13C00»", "is not a number"),
        ("@a = global i32 «null»", "cannot have type `i32`"),
        ("@a = global [2 x i32] «[i32 1]»", "has 1 elements, but `[2 x i32]` has 2"),
        ("@a = global [1 x i32] [«i8 1»]", "has type `i8`, but `i32` is needed"),
        ("@a = global i32 0, align «3»", "power of two"),
        ("@a = global i8* «@b»\n@b = global i32 0", "line 2 defines it as `i32*`"),
        ("«@1» = global i32 0", "is `@0`"),
        ("@a = global i32 0, comdat(«$b»)", "never defined"),
        ("attributes #0 = { «nounwnd» }", "did you mean `nounwind`?"),
        ("!a = !{«!3»}", "never defined"),
        ("!0 = !{}\n«!0» = !{}", "already defined on line 1"),
        ("!0 = !{i32 «%a»}", "expected a constant"),
        ("!0 = «!DIFil»()", "did you mean `DIFile`?"),
        ("!0 = «!DIFile(filename: \"a\")»", "needs the field `directory`"),
        ("!0 = !DIFile(«filenme:» \"a\")", "did you mean `filename`?"),
        ("!0 = !DILocation(line: 1, «line:» 2)", "given twice"),
        ("!0 = !DILocation(scope: «null»)", "cannot be null"),
        ("!0 = !DILocation(column: «65536»)", "at most 65535"),
        ("«\u{1b}»", "found `\\u{1b}`"),
    ] {
        let message = refusal(marked);
        assert!(message.contains(wanted), "{marked}: {message}");
    }
}

#[test]
fn in_a_function() {
    for (marked, wanted) in [
        ("%1 = «fmull» float %f, %f", "did you mean `fmul`?"),
        ("«%2» = add i32 %i, 1", "the next number is `%1`"),
        ("%a = add i32 «%f», 1", "used as `i32`, but line 1 defines it as `float`"),
        ("%a = add i32 «%b», 1\n%b = fadd float %f, %f", "line 3 defines it as `float`"),
        ("%light = add i32 «%ligth», 1", "did you mean `%light`?"),
        ("«%i» = add i32 1, 1", "already defined"),
        ("%a = «add float %f, %f»", "takes integers"),
        ("%a = «sdiv nsw i32 %i, %i»", "does not take these flags"),
        ("%a = icmp «oeq» i32 %i, %i", "a predicate"),
        ("%a = «fcmp oeq i32 %i, %i»", "compares floats"),
        ("%a = «zext i32 %i to i16»", "this cast cannot"),
        ("%a = «load float, i32* %p»", "`i32`, not `float`"),
        ("%a = «load atomic i32, i32* %p release, align 4»", "this ordering"),
        ("%a = «extractvalue { i32 } undef, 1»", "past the last member"),
        ("%a = «getelementptr { i32 }, { i32 }* null, i32 0, i32 %i»", "does not select"),
        ("%a = «select i32 %i, i32 1, i32 2»", "must be `i1`"),
        ("«%a» = store i32 1, i32* %p", "gives no value"),
        ("call void «@g»(i32 1)", "add `declare void @g(i32)`"),
        ("call void «@later»(float 1.0)\ncall void @later(i32 1)", "used as `void (float)*`"),
        ("call void @later(i32 1)\ncall void «@later»(float 1.0)", "used as `void (float)*`"),
        ("«ret i32 1»", "`void`, not `i32`"),
        ("br label «%nowhere»", "never defined in this function"),
        ("br label «%i»", "used as `label`"),
        ("«switch i32 %i, label %0 [ i32 1, label %0 i32 1, label %0 ]»", "the same value"),
        ("%a = add i32 1, 1\n«next:»", "a block must end with"),
        ("%a = add i32 1, 1, !note «!\"text\"»", "only a node"),
    ] {
        let message = refusal(&format!(
            "define void @f(i32 %i, float %f, i32* %p) {{\n{marked}\nret void\n}}\ndeclare void @later(i32)"
        ));
        assert!(message.contains(wanted), "{marked}: {message}");
    }
}
