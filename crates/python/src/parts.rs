//! Any model as dictionaries, lists and numbers, and back.

use dxschema::Tag;
use dxschema::visit::{Field, Value, ValueMut, Visit};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};

/// Keeps the bytes of a name that is not UTF-8, as Python does for paths.
const TEXT: (&str, &str) = ("utf-8", "surrogateescape");

pub fn to_python<'py>(py: Python<'py>, model: &dyn Visit) -> PyResult<Bound<'py, PyAny>> {
    let text = |bytes: &[u8]| PyBytes::new(py, bytes).call_method1("decode", TEXT);
    let dictionary = |entries: &mut dyn Iterator<Item = (&str, &dyn Visit)>| {
        let dictionary = PyDict::new(py);
        for (name, value) in entries {
            dictionary.set_item(name, to_python(py, value)?)?;
        }
        Ok(dictionary.into_any())
    };
    match model.value() {
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Integer(number) => number.into_bound_py_any(py),
        Value::F32(number) => number.into_bound_py_any(py),
        Value::F64(number) => number.into_bound_py_any(py),
        Value::Enum(symbol) | Value::Flags(symbol) => symbol.number().into_bound_py_any(py),
        Value::Tag(tag) => text(&tag.0),
        Value::Name(name) => text(name.as_bytes()),
        Value::Bytes(bytes) => Ok(PyBytes::new(py, bytes).into_any()),
        Value::Optional(Some(inner)) => to_python(py, inner),
        Value::List(list) => {
            let elements = (0..list.count()).filter_map(|at| list.element(at)).map(|element| to_python(py, element));
            elements.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Record(record) => dictionary(
            &mut record.fields().iter().enumerate().filter_map(|(at, it)| Some((it.name, record.field(at)?))),
        ),
        Value::Variant(name, inner) => dictionary(&mut std::iter::once((name, inner))),
        _ => Ok(py.None().into_bound(py)),
    }
}

/// `path` says where `target` is, for an error.
pub fn fill(target: &mut dyn Visit, given: &Bound<'_, PyAny>, path: &str) -> PyResult<()> {
    let py = given.py();
    let here = |error: PyErr| PyErr::from_type(error.get_type(py), format!("{path}: {}", error.value(py)));
    let wrong = |message: String| Err(PyValueError::new_err(format!("{path}: {message}")));
    let position = |key: &str, fields: &[Field]| {
        let found = fields.iter().position(|field| field.name.trim_end_matches('_') == key);
        found.ok_or_else(|| PyValueError::new_err(format!("{path} has no field `{key}`")))
    };
    let entries = || {
        let entries = given.cast::<PyDict>().map_err(|error| here(error.into()))?.iter();
        entries.map(|(key, value)| Ok((key.extract::<String>()?, value))).collect::<PyResult<Vec<_>>>()
    };
    match target.value_mut() {
        ValueMut::Optional(optional) if given.is_none() => optional.clear(),
        ValueMut::Optional(optional) => fill(optional.get_or_insert(), given, path)?,
        ValueMut::List(list) => {
            let elements: Vec<Bound<'_, PyAny>> = given.extract().map_err(here)?;
            if !list.resize(elements.len()) {
                return wrong(format!("expected {} elements, found {}", list.count(), elements.len()));
            }
            for (at, element) in elements.iter().enumerate() {
                list.element_mut(at).map_or(Ok(()), |target| fill(target, element, &format!("{path}[{at}]")))?;
            }
        }
        ValueMut::Record(record) => {
            // A part that was made in Python has no layout to remember.
            for (key, value) in entries()?.into_iter().filter(|(key, value)| key != "layout" || !value.is_none()) {
                let field = record.field_mut(position(&key, record.fields())?);
                field.map_or(Ok(()), |field| fill(field, &value, &format!("{path}.{key}")))?;
            }
        }
        ValueMut::Union(union) => {
            match Vec::from_iter(entries()?.into_iter().filter(|(_, value)| !value.is_none()))[..] {
                [] => {}
                [(ref key, ref value)] => {
                    let variant = union.select(position(key, union.variants())?);
                    variant.map_or(Ok(()), |variant| fill(variant, value, &format!("{path}.{key}")))?;
                }
                _ => return wrong("only one variant can be set".to_owned()),
            }
        }
        plain => set(plain, given).map_err(here)?,
    }
    Ok(())
}

fn set(target: ValueMut<'_>, given: &Bound<'_, PyAny>) -> PyResult<()> {
    let fits = |fits: bool| if fits { Ok(()) } else { Err(PyOverflowError::new_err(format!("{given} does not fit"))) };
    let text = || given.cast::<PyString>()?.call_method1("encode", TEXT)?.extract::<Vec<u8>>();
    match target {
        ValueMut::Bool(truth) => *truth = given.extract()?,
        ValueMut::Integer(number) => fits(number.set(given.extract()?))?,
        ValueMut::F32(number) => *number = given.extract()?,
        ValueMut::F64(number) => *number = given.extract()?,
        ValueMut::Enum(symbol) | ValueMut::Flags(symbol) => fits(symbol.set_number(given.extract()?))?,
        ValueMut::Tag(own) => *own = tag(&text()?)?,
        ValueMut::Name(name) => name.0 = text()?,
        ValueMut::Bytes(bytes) => *bytes = given.extract()?,
        ValueMut::FixedBytes(bytes) => match given.extract::<Vec<u8>>()? {
            new if new.len() == bytes.len() => bytes.copy_from_slice(&new),
            new => return Err(PyValueError::new_err(format!("expected {} bytes, found {}", bytes.len(), new.len()))),
        },
        _ => unreachable!("this crate and the runtime are released together, with the same shapes"),
    }
    Ok(())
}

pub fn tag(text: &[u8]) -> PyResult<Tag> {
    let wrong = |_| PyValueError::new_err(format!("a tag has four characters, unlike `{}`", text.escape_ascii()));
    text.try_into().map(Tag).map_err(wrong)
}
