//! Reads, prints, rewrites, analyses, reflects and assembles bare DXIL bitcode.

#![no_main]

use dxschema_dxil::Module;
use dxschema_dxil::records::Stream;
use dxschema_runtime::program::Program;
use dxschema_runtime::{Container, ContainerBuf};
use dxschema_shader::assemble::assemble;
use dxschema_shader::flags::Analysis;
use dxschema_shader::{Reflection, validate};

libfuzzer_sys::fuzz_target!(|bitcode: &[u8]| {
    if let Ok(stream) = Stream::read(bitcode) {
        assert_eq!(Stream::read(&stream.write()).map(|again| again.entries), Ok(stream.entries));
    }
    if let Ok(module) = Module::read(bitcode)
        && let (Ok(listing), Ok(written)) = (module.listing(), module.write())
    {
        let again = Module::read(&written).expect("a written module can be read");
        assert_eq!(again.listing(), Ok(listing));
    }

    let _ = Analysis::of_bitcode(bitcode);

    let (mut program, mut bare) = (Program::default(), ContainerBuf::new());
    program.bitcode = bitcode.to_vec();
    bare.set(&program).unwrap();
    let _ = Reflection::parse(&bare.to_bytes().unwrap());

    if let Ok(assembly) = assemble(bitcode) {
        let container = Container::parse(&assembly.bytes).expect("an assembled container can be read");
        let _ = (Reflection::of(&container), validate::check(&assembly.bytes, &validate::Options::default()));
    }
});
