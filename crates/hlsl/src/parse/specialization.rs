//! Chooses among the specializations of a template.

use dxschema_layout::cbuffer::{Numeric, Shape};

use super::Parser;
use super::cursor::Cursor;
use super::template::{Argument, Definition, Parameter};
use crate::number::Width;
use crate::scopes::ScopeId;
use crate::{Element, Error, Result, Span, Type};

impl Definition<'_> {
    /// For each argument, a number that is greater if the pattern leaves less of it open.
    fn strictness(&self) -> Vec<isize> {
        let mut unused: Vec<_> = self.parameters.iter().map(|parameter| parameter.name).collect();
        let each = self.pattern.iter().map(|pattern| {
            let before = unused.len();
            unused.retain(|name| pattern.rest().iter().all(|item| item.text != *name));
            match before - unused.len() {
                1 if pattern.rest().len() == 1 => isize::MIN,
                open => -(open as isize),
            }
        });
        each.collect()
    }
}

impl<'a> Parser<'a> {
    pub(super) fn add_specialization(&mut self, index: usize, definition: Definition<'a>) {
        let (primary, mut spelled, mut key) =
            (self.templates[index].primary.parameters.clone(), Vec::new(), String::new());
        for (&pattern, parameter) in definition.pattern.iter().zip(primary.iter()) {
            let is_open =
                pattern.rest().iter().any(|item| definition.parameters.iter().any(|own| own.name == item.text));
            let argument = (!is_open).then(|| self.argument(pattern, parameter.value_type.is_none(), self.scope).ok());
            let identity = argument.flatten().map(|argument| argument.identity() + ",");
            spelled.push(identity.is_some());
            key.extend(identity);
        }
        self.templates[index].specializations.entry(spelled).or_default().entry(key).or_default().push(definition);
    }

    /// Of the specializations that fit, the one that is the strictest in every argument, and a scope that declares its
    /// parameters.
    pub(super) fn specialization(
        &mut self,
        index: usize,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Option<(Definition<'a>, ScopeId)>> {
        let groups = &self.templates[index].specializations;
        let candidates = groups.iter().filter_map(|(spelled, by_identity)| {
            let compared = arguments.iter().zip(spelled).filter(|(_, is_spelled)| **is_spelled);
            by_identity.get(&compared.map(|(argument, _)| argument.identity() + ",").collect::<String>())
        });
        let (candidates, mut fitting): (Vec<_>, _) = (candidates.flatten().cloned().collect(), Vec::new());
        self.spend(groups.len(), span)?;
        for candidate in candidates {
            self.spend(candidate.pattern.len(), span)?;
            let (scope, mut fits) = (self.scopes.open(self.templates[index].scope), true);
            for (&pattern, argument) in candidate.pattern.iter().zip(arguments) {
                fits = fits && self.matches(pattern, argument, &candidate.parameters, scope)?;
            }
            fitting.extend(fits.then(|| (candidate.strictness(), candidate, scope)));
        }
        // A later one defines what an earlier has only declared.
        let Some((strictest, best, scope)) = fitting.iter().max_by_key(|(strictness, ..)| strictness) else {
            return Ok(None);
        };
        if fitting.iter().any(|(other, ..)| other.iter().zip(strictest).any(|(other, own)| other > own)) {
            return Err(Error::new(span, "several specializations fit these arguments, and none is the strictest"));
        }
        Ok(Some((best.clone(), *scope)))
    }

    /// Whether `argument` fits `pattern`. A parameter that the pattern names first is declared in `scope`.
    fn matches(
        &mut self,
        pattern: Cursor<'a>,
        argument: &Argument,
        parameters: &[Parameter<'a>],
        scope: ScopeId,
    ) -> Result<bool> {
        let (mut rest, name) = (pattern.skipped(), pattern.peek());
        if rest.is_done()
            && parameters.iter().any(|parameter| parameter.name == name)
            && self.scopes.own(scope, name).is_none()
        {
            self.scopes.declare(scope, name, pattern.span(), argument.symbol(), None);
            return Ok(true);
        }
        if let ("vector" | "matrix", Some(inner)) = (name, rest.angles()?) {
            let Argument::Type(Type { element: Element::Numeric(numeric), dimensions, .. }) = argument else {
                return Ok(false);
            };
            let sides = match numeric.shape {
                Shape::Vector(length) if name == "vector" => vec![length],
                Shape::Matrix { rows, columns, .. } if name == "matrix" => vec![rows, columns],
                _ => return Ok(false),
            };
            let scalar = Argument::Type(Element::Numeric(Numeric::scalar(numeric.scalar)).into());
            let parts =
                [scalar].into_iter().chain(sides.into_iter().map(|side| Argument::Value(Width::I32.wrap(side.into()))));
            let mut pairs = inner.into_iter().zip(parts);
            return pairs.try_fold(dimensions.is_empty(), |fits, (pattern, part)| {
                Ok(fits && self.matches(pattern, &part, parameters, scope)?)
            });
        }
        let is_open =
            |name: &str| parameters.iter().any(|each| each.name == name) && self.scopes.own(scope, name).is_none();
        if let Some(open) = pattern.rest().iter().find(|item| is_open(&item.text)) {
            let error = Error::new(open.span, format!("`{}` cannot be deduced from this pattern", open.text));
            return Err(error.with_help("a specialization may match a whole argument, a `vector` or a `matrix`"));
        }
        Ok(self.argument(pattern, matches!(argument, Argument::Type(_)), scope)?.identity() == argument.identity())
    }
}
