//! Templates of structs and aliases. One is kept as tokens, which are read again for each list of arguments.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use dxschema_layout::cbuffer::Shape;

use super::Parser;
use super::cursor::Cursor;
use super::specifier::Named;
use crate::number::{Integer, Width};
use crate::scopes::{ScopeId, Symbol};
use crate::{Element, Error, Result, Span, Type, builtin};

/// How many tokens all instances together may read again.
const MAX_REREAD: usize = 1 << 20;

/// A template's specializations: by which arguments they spell out, and then by the identities of those. So an instance
/// looks only at those that can fit it.
pub type Specializations<'a> = BTreeMap<Vec<bool>, HashMap<String, Vec<Definition<'a>>>>;

pub struct Template<'a> {
    name: &'a str,
    pub scope: ScopeId,
    /// The names of the scopes around it.
    prefix: String,
    pub primary: Definition<'a>,
    pub specializations: Specializations<'a>,
    /// By the identities of their arguments.
    instances: HashMap<String, Named>,
}

#[derive(Clone)]
pub struct Definition<'a> {
    pub parameters: Rc<[Parameter<'a>]>,
    /// The arguments that a specialization is for.
    pub pattern: Rc<[Cursor<'a>]>,
    /// The whole declaration.
    whole: Cursor<'a>,
    /// What follows the name: bases and members, `= TYPE`, or only a semicolon.
    body: Cursor<'a>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: &'a str,
    /// The type of a value, or `None` if it is a type itself.
    pub value_type: Option<Cursor<'a>>,
    default: Option<Cursor<'a>>,
}

#[derive(Clone)]
pub enum Argument {
    Type(Type),
    Value(Integer),
}

impl<'a> Parameter<'a> {
    fn read(mut cursor: Cursor<'a>) -> Self {
        let declaration = cursor.until(&["="]);
        let mut name = declaration;
        name.at += declaration.rest().len().saturating_sub(1).max(1).min(declaration.rest().len());
        let is_type = matches!(declaration.peek(), "typename" | "class") && declaration.rest().len() <= 2;
        let value_type = (!is_type).then(|| declaration.up_to(&name));
        Self { name: name.peek(), value_type, default: cursor.take("=").then_some(cursor) }
    }
}

impl Argument {
    /// As it appears in the name of an instance.
    fn spelling(&self) -> String {
        let ty = match self {
            Self::Value(integer) => return integer.value.to_string(),
            Self::Type(ty) => ty,
        };
        let name = match &ty.element {
            Element::Numeric(numeric) => numeric.to_string().rsplit(' ').take(1).collect(),
            Element::Struct(structure) => structure.name.clone(),
            Element::Object => "object".to_owned(),
        };
        ty.dimensions.iter().fold(name, |name, length| format!("{name}[{length}]"))
    }

    /// As DXC writes it there.
    fn compiled_spelling(&self) -> String {
        let (numeric, dimensions) = match self {
            Self::Type(Type { element: Element::Numeric(numeric), dimensions, .. }) => (numeric, dimensions),
            Self::Value(Integer { value, width: Width::Bool }) => return (*value != 0).to_string(),
            _ => return self.spelling(),
        };
        let scalar = builtin::compiled_name(numeric.scalar);
        let name = match numeric.shape {
            Shape::Scalar => scalar.to_owned(),
            Shape::Vector(length) => format!("vector<{scalar}, {length}>"),
            Shape::Matrix { rows, columns, .. } => format!("matrix<{scalar}, {rows}, {columns}>"),
        };
        let lengths: String = dimensions.iter().map(|length| format!("[{length}]")).collect();
        if lengths.is_empty() { name } else { format!("{name} {lengths}") }
    }

    /// Text that differs wherever two arguments do.
    pub fn identity(&self) -> String {
        let Self::Type(ty) = self else { return self.spelling() };
        let content =
            ty.content.as_deref().and_then(|content| content.clone().ok()).map(|ty| Self::Type(ty).spelling());
        let (spelling, address) = (self.spelling(), ty.inner_struct().map(Arc::as_ptr));
        format!("{spelling} {address:?} {:?} {:?} {content:?};", ty.normalized, ty.resource)
    }

    pub fn symbol(&self) -> Symbol {
        match self {
            Self::Type(ty) => Symbol::Type(Ok(ty.clone())),
            Self::Value(value) => Symbol::Constant(Ok((*value).into())),
        }
    }
}

impl<'a> Parser<'a> {
    /// Reads a declaration that starts with `template`. Those of functions are skipped.
    pub(super) fn template(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let start = *cursor;
        cursor.skip();
        let parameters = cursor.angles()?;
        let mut rest = *cursor;
        cursor.skip_declaration();
        let Some(parameters) = parameters.filter(|_| ["struct", "class", "using"].iter().any(|word| rest.take(word)))
        else {
            return Ok(());
        };
        while rest.take("[") {}
        let (path, pattern) = (rest.path()?, rest.angles()?);
        let definition = Definition {
            parameters: parameters.into_iter().map(Parameter::read).collect(),
            pattern: pattern.as_deref().unwrap_or_default().into(),
            whole: start.up_to(cursor),
            body: rest.up_to(cursor),
        };
        let name = path.words[path.words.len() - 1];
        let earlier = if pattern.is_some() {
            self.scopes.find(self.scope, &path.words)
        } else {
            self.scopes.own(self.scope, name)
        };
        match (earlier.map(|entry| &entry.symbol), pattern) {
            (Some(&Symbol::Template(index)), Some(_)) => self.add_specialization(index, definition),
            (Some(&Symbol::Template(index)), None) if definition.body.peek() != ";" => {
                let template = &mut self.templates[index];
                // Defaults may come with a forward declaration.
                let default = |at: usize| template.primary.parameters.get(at).and_then(|earlier| earlier.default);
                let with_default =
                    |(at, own): (_, &Parameter<'a>)| Parameter { default: own.default.or(default(at)), ..*own };
                let parameters = definition.parameters.iter().enumerate().map(with_default).collect();
                (template.primary, template.instances) = (Definition { parameters, ..definition }, HashMap::new());
            }
            (Some(Symbol::Template(_)), None) | (_, Some(_)) => {}
            (_, None) => {
                self.scopes.declare(self.scope, name, path.span, Symbol::Template(self.templates.len()), None);
                let (specializations, instances) = Default::default();
                self.templates.push(Template {
                    name,
                    scope: self.scope,
                    prefix: self.prefix.clone(),
                    primary: definition,
                    specializations,
                    instances,
                });
            }
        }
        Ok(())
    }

    /// The instance of a template for these arguments.
    pub(super) fn instantiate(&mut self, index: usize, given: Option<&[Cursor<'a>]>, span: Span) -> Named {
        let known_structs = self.struct_names.len();
        let instance = self.inside(self.scope, "", span, |parser| parser.instance(index, given, span));
        self.struct_names.truncate(known_structs);
        instance.flatten().unwrap_or_else(|error| (Err(error), None))
    }

    fn instance(&mut self, index: usize, given: Option<&[Cursor<'a>]>, span: Span) -> Result<Named> {
        let Template { name, scope: home, .. } = self.templates[index];
        // Unlike C++, HLSL needs no `<>` to take all the defaults.
        let has_defaults = self.templates[index].primary.parameters.iter().all(|it| it.default.is_some());
        let given = given.or(has_defaults.then_some(&[]));
        let given = given.ok_or_else(|| Error::new(span, format!("`{name}` is a template, and needs arguments")))?;
        let (arguments, scope) = self.arguments(index, given, span)?;
        let identity: String = arguments.iter().map(|argument| argument.identity() + ",").collect();
        if let Some(known) = self.templates[index].instances.get(&identity) {
            return Ok(known.clone());
        }
        let spelling = if self.options.compiled_names { Argument::compiled_spelling } else { Argument::spelling };
        let list = arguments.iter().map(spelling).collect::<Vec<_>>().join(", ");
        let name =
            format!("{name}<{list}{}>", if self.options.compiled_names && list.ends_with('>') { " " } else { "" });
        let chosen = self.specialization(index, &arguments, span)?;
        let (Definition { whole, mut body, .. }, scope) =
            chosen.unwrap_or((self.templates[index].primary.clone(), scope));
        self.spend(whole.rest().len(), span)?;

        let incomplete = Error::new(span, format!("`{name}` is used before its definition is complete"));
        self.templates[index].instances.insert(identity.clone(), (Err(incomplete.clone()), None));
        self.parameter_scopes.push(scope);
        let prefix_of_user = std::mem::replace(&mut self.prefix, self.templates[index].prefix.clone());
        let instance = self.inside(scope, "", span, |parser| match body.peek() {
            ";" => Err(incomplete),
            "=" => {
                body.skip();
                let specifier = parser.specifier(&mut body)?;
                let ty = parser.with_dimensions(specifier.ty, &mut body);
                Ok((whole.check_certain(whole.at..body.at).and(ty), specifier.inside))
            }
            _ => parser.struct_body(&mut body, whole.at, &name, span),
        });
        self.parameter_scopes.pop();
        self.prefix = prefix_of_user;
        let instance = instance.flatten().unwrap_or_else(|error| (Err(error), None));
        self.templates[index].instances.insert(identity, instance.clone());
        // Under this name it can be asked for from outside.
        self.scopes.declare(home, &name.replace(' ', ""), span, Symbol::Type(instance.0.clone()), instance.1);
        Ok(instance)
    }

    /// Whether a template whose instance is being read has a parameter of this name.
    pub(super) fn is_template_parameter(&self, name: &str) -> bool {
        self.parameter_scopes.iter().any(|&scope| self.scopes.own(scope, name).is_some())
    }

    /// Accounts for tokens that are read again.
    pub(super) fn spend(&mut self, tokens: usize, span: Span) -> Result<()> {
        // Even an empty instance has a name and scopes.
        self.reread += tokens + 16;
        if self.reread > MAX_REREAD {
            return Err(Error::limit(span, format!("templates expand to more than the limit of {MAX_REREAD} tokens")));
        }
        Ok(())
    }

    /// Evaluates the arguments and defaults, and declares them as the primary template's parameters in a new scope.
    fn arguments(&mut self, index: usize, given: &[Cursor<'a>], span: Span) -> Result<(Vec<Argument>, ScopeId)> {
        let Template { name, scope: home, .. } = self.templates[index];
        let parameters = self.templates[index].primary.parameters.clone();
        let wrong =
            || Error::new(span, format!("`{name}` takes {} arguments, but is given {}", parameters.len(), given.len()));
        if given.len() > parameters.len() {
            return Err(wrong());
        }
        let (scope, mut arguments) = (self.scopes.open(home), Vec::new());
        for (at, parameter) in parameters.iter().enumerate() {
            let written =
                given.get(at).map(|&cursor| (cursor, self.scope)).or(parameter.default.map(|cursor| (cursor, scope)));
            let (cursor, context) = written.ok_or_else(wrong)?;
            let mut argument = self.argument(cursor, parameter.value_type.is_none(), context)?;
            if let (Argument::Value(value), Some(ty)) = (&mut argument, parameter.value_type) {
                let scalar = self.inside(scope, "", span, |parser| parser.type_argument(ty))??.as_scalar();
                *value = scalar.and_then(Width::of).map_or(*value, |width| width.wrap(value.value));
            }
            self.scopes.declare(scope, parameter.name, span, argument.symbol(), None);
            arguments.push(argument);
        }
        Ok((arguments, scope))
    }

    pub(super) fn argument(&mut self, cursor: Cursor<'a>, is_type: bool, scope: ScopeId) -> Result<Argument> {
        self.spend(cursor.rest().len(), cursor.span())?;
        self.inside(scope, "", cursor.span(), |parser| {
            if !is_type {
                return parser.constant(cursor).map(Argument::Value);
            }
            parser.type_argument(cursor).map(Argument::Type)
        })?
    }
}
