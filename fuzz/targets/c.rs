//! Calls the functions of `dxschema.h`. An input is a file, perhaps followed by `ARGS`, a byte that chooses the call, and
//! lines that are its arguments.

#![no_main]

use std::ffi::{CStr, CString, c_char};
use std::mem::{MaybeUninit, transmute};
use std::ptr::{null, null_mut};

use dxschema::Shader;
use dxschema_c::checks::*;
use dxschema_c::d3d12::*;
use dxschema_c::edits::*;
use dxschema_c::error::Error;
use dxschema_c::memory::dxschema_free;
use dxschema_c::reflection::*;
use dxschema_c::root_signatures::*;
use dxschema_c::shader::*;
use dxschema_c::stats::*;

/// A result, which is freed as C would free it.
struct Owned<T>(*mut T);

impl<T> Owned<T> {
    fn get(&self) -> Option<&T> {
        unsafe { self.0.as_ref() }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        unsafe { dxschema_free(self.0.cast()) }
    }
}

/// There must be either a result or an error. The fuzzer sees a panic before the library catches it.
fn call<T>(function: impl FnOnce(Option<&mut MaybeUninit<*mut T>>) -> *mut Error) -> Owned<T> {
    let mut result = MaybeUninit::new(null_mut());
    let (error, result) = (Owned(function(Some(&mut result))), Owned(unsafe { result.assume_init() }));
    assert_ne!(error.get().is_some(), result.get().is_some());
    error.get().inspect(|error| assert!(!unsafe { CStr::from_ptr(error.message) }.is_empty()));
    result
}

fn list<'a, T: 'a>(items: *const *const T, count: usize) -> impl Iterator<Item = &'a T> {
    (0..count).map(move |at| unsafe { &**items.add(at) })
}

/// `dxschema_d3d12.hpp` follows these positions without checking them. The largest number stands for none.
fn check_positions(all: &D3d12Description) {
    let fits = |first: usize, count: usize| count == 0 || first + count <= all.type_count;
    let is_type = |at: usize| at < all.type_count || at == usize::MAX;
    assert!(all.is_library || all.program_count > 0);
    let types: Vec<_> = list(all.types, all.type_count).collect();
    for own in &types {
        let mut bases = std::iter::successors(Some(own), |own| types.get(own.base_class));
        assert!(bases.nth(types.len()).is_none(), "a type is its own base");
        assert!(fits(own.first_member, own.member_count) && fits(own.first_interface, own.interface_count));
        assert!(is_type(own.sub_type) && is_type(own.base_class));
    }
    let mut variables = list(all.buffers, all.buffer_count).flat_map(|own| list(own.variables, own.variable_count));
    assert!(variables.all(|own| own.variable_type < all.type_count));
    for own in list(all.programs, all.program_count) {
        assert!((0..own.binding_count).all(|at| unsafe { *own.bindings.add(at) } < all.binding_count));
        assert!((0..own.buffer_count).all(|at| unsafe { *own.buffers.add(at) } < all.buffer_count));
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (file, rest) = match input.windows(4).rposition(|window| window == b"ARGS") {
        Some(at) => (&input[..at], &input[at + 4..]),
        None => (input, &[][..]),
    };
    let (choice, rest) = rest.split_first().map_or((input.len(), rest), |(&choice, rest)| (choice.into(), rest));
    let lines: Vec<_> = rest.split(|&byte| byte == b'\n').map(|line| CString::new(line).ok()).collect();
    // A line with a zero in it stands for a null pointer.
    let texts: Vec<*const c_char> = lines.iter().map(|line| line.as_deref().map_or(null(), CStr::as_ptr)).collect();
    let number = |at: usize| lines.get(at).and_then(|line| line.as_ref()?.to_str().ok()?.parse().ok()).unwrap_or(0u32);
    let (after, left) = (|at: usize| texts.as_ptr().wrapping_add(at), |at: usize| texts.len().saturating_sub(at));
    let (data, size) = (rest.as_ptr().cast(), rest.len());

    // Null if the file is no shader, which each function must then refuse.
    let owned = call(|out| unsafe { dxschema_shader_parse(file.as_ptr().cast(), file.len(), out) });
    let (shader, both) = (owned.get(), [owned.get(); 2]);
    let strictness = |number: u32| unsafe { transmute::<u32, Strictness>(number) };
    let edited: Owned<Shader> = unsafe {
        match choice % 16 {
            0 => return drop((call(|out| dxschema_shader_reflect(shader, out)), dxschema_shader_is_library(shader))),
            1 => return drop(call(|out| dxschema_shader_reflect_json(shader, out))),
            2 => return call(|out| dxschema_shader_describe(shader, out)).get().into_iter().for_each(check_positions),
            3 => return drop(call(|out| dxschema_shader_stats(shader, out))),
            4 => return drop(call(|out| dxschema_shader_disassemble(shader, out))),
            5 => return drop(call(|out| dxschema_shader_link(both.as_ptr(), 2, number(0), out))),
            6 => {
                let options = ValidateOptions {
                    struct_size: size_of::<ValidateOptions>().saturating_sub(number(0) as usize),
                    root_signature: owned.0.as_ref().filter(|_| number(1) % 2 == 1),
                    denied_features: number(2).into(),
                    max_shader_model: [number(3), number(4)],
                    allowed_rules: after(5),
                    allowed_rule_count: left(5),
                    allow_unsigned: number(1) & 2,
                    deny_warnings: number(1) & 4,
                };
                return drop(call(|out| dxschema_shader_validate(shader, &options, out)));
            }
            7 => call(|out| dxschema_shader_sign(shader, out)),
            8 => call(|out| dxschema_shader_strip(shader, transmute::<u32, Strip>(number(0)), out)),
            9 => call(|out| dxschema_shader_rebind(shader, after(0), left(0), out)),
            10 => {
                let group = [0, 1, 2].map(number);
                let group = if group == [0; 3] { null() } else { group.as_ptr() };
                call(|out| dxschema_shader_specialize(shader, after(3), left(3), group, out))
            }
            11 => {
                let lenient = call(|out| dxschema_shader_with_strictness(shader, strictness(choice as u32 / 64), out));
                let data = rest.get(5..).unwrap_or_default();
                call(|out| dxschema_shader_set_part(lenient.get(), texts[0], data.as_ptr().cast(), data.len(), out))
            }
            12 => call(|out| dxschema_shader_with_program(shader, data, size, out)),
            13 => call(|out| dxschema_shader_assemble(data, size, strictness(choice as u32 / 64), out)),
            14 => call(|out| dxschema_root_signature_compile(texts[0], out)),
            _ => call(|out| dxschema_root_signature_derive(both.as_ptr(), 2, out)),
        }
    };
    drop(owned);
    let edited = edited.get();
    drop((call(|out| dxschema_shader_notes(edited, out)), call(|out| dxschema_root_signature_text(edited, out))));
    let (bytes, size) = (dxschema_shader_bytes(edited), dxschema_shader_size(edited));
    let again = call(|out| unsafe { dxschema_shader_parse(bytes.cast(), size, out) });
    assert_eq!(again.get().is_some(), edited.is_some(), "what an edit gives can be read");
});
