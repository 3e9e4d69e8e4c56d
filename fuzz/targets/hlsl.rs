//! Reads HLSL source for its buffers, signatures, root signature and host code.

#![no_main]

use std::collections::HashMap;

use dxschema_layout::cbuffer::{Order, Rules};
use dxschema_layout::varyings;
use dxschema_runtime::part::Part;
use dxschema_runtime::semantics::SignaturePoint;
use dxschema_shader::{hlsl, root_signature, signature};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = str::from_utf8(bytes) else { return };
    // The length picks the options, so that seeds are plain HLSL.
    let is_set = |bit: u32| source.len() >> bit & 1 == 1;
    let check = |error: hlsl::Error| assert!(source.get(error.span().range()).is_some(), "{error:?} points nowhere");

    let mut options = hlsl::Options::default();
    options.rules = Rules::new(is_set(0), if is_set(1) { Order::RowMajor } else { Order::ColumnMajor });
    if let Ok(file) = hlsl::read_sources(&mut hlsl::Sources::from(source), &options).map_err(check) {
        let _ = file.constant_buffers().map_err(check);
        for structure in file.struct_names().filter_map(|name| file.structure(name)?.map_err(check).ok()).take(4) {
            for &point in SignaturePoint::values() {
                let mut packing = varyings::Options::new(point);
                (packing.native_16bit, packing.optimized) = (is_set(0), is_set(2));
                let _ = signature::pack(&structure, packing).map_err(check);
            }
        }
    }

    // Each half of the text can include the other.
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let files = HashMap::from([("a".into(), first.to_vec()), ("b".into(), second.to_vec())]);
    let mut sources = hlsl::Sources::new("main", bytes).with_includes(files, [""]);
    match dxschema_host::reflect_source(&mut sources, &options) {
        Ok((shader, _)) => {
            let mut bindings = dxschema_host::Bindings::new();
            bindings.add("main", shader);
            let _ = (bindings.rust(), bindings.cpp());
        }
        Err(error) => {
            let at = sources.locate(error.span());
            assert!(at.text.get(at.range).is_some(), "{error:?} points nowhere");
        }
    }

    let options = root_signature::Options::default();
    if let Ok(root) = root_signature::parse(source, &options).map_err(check) {
        let _ = (root.check(), root_signature::check(&root), root.encode());
        let printed = root_signature::to_text(&root);
        let again = root_signature::parse(&printed, &options).expect("printed text can be read");
        assert_eq!(root_signature::to_text(&again), printed);
    }
});
