//! Builds a container from YAML of either form, and describes it again in both.

#![no_main]

use dxschema_text::yaml::{self, Options};

/// LLVM's form can ask for 256 MiB of zeros, and describing those tests nothing new.
const MAX_DESCRIBED: usize = 64 << 10;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let build = |text: &str| yaml::to_container(text, &Options::default()).map(|built| built.output);
    let Some(container) = str::from_utf8(bytes).ok().and_then(|text| build(text).ok()) else { return };
    if container.len() > MAX_DESCRIBED {
        return;
    }
    if let Ok(own) = yaml::from_container(&container, &Default::default()) {
        assert!(build(&own.output).unwrap() == container, "the container changed on its way through:\n{}", own.output);
    }
    if let Ok(llvm) = yaml::from_container_as_llvm(&container) {
        let _ = build(&llvm.output);
    }
});
