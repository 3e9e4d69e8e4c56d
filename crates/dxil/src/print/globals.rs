//! The outline of a listing: the target, structures, global variables, functions and attribute groups.

use super::text::Text;
use crate::{
    AliasId, Attribute, Constant, FunctionId, GlobalId, Linkage, Place, Symbol, ThreadLocal, Type, Visibility,
};

impl Text<'_> {
    pub fn module(&mut self) {
        let (module, numbers) = (self.module, self.numbers);
        for (what, text) in [("target datalayout = ", &module.data_layout), ("target triple = ", &module.triple)] {
            if !text.is_empty() {
                self.put(what);
                self.quoted(text);
                self.put("\n");
            }
        }
        self.section(module.assembly.split_inclusive(|&byte| byte == b'\n'), |text, line| {
            text.put("module asm ");
            text.quoted(line.strip_suffix(b"\n").unwrap_or(line));
        });
        self.section(&numbers.struct_order, |text, &ty| {
            text.ty(ty);
            text.put(" = type ");
            text.type_body(&module[ty]);
        });
        self.comdats();
        self.section(module.globals(), Self::global);
        self.section(module.aliases(), Self::alias);
        for function in module.functions() {
            self.put("\n");
            self.function(function);
        }
        self.section(numbers.group_order.iter().zip(0..), |text, (&list, number)| {
            text.slot("attributes #", Some(number));
            text.put(" = {");
            text.attributes(module[list].at(Place::FUNCTION), true);
            text.put(" }");
        });
        self.section(&module.named_metadata, Self::root);
        self.section(numbers.node_order.iter().copied(), Self::node_line);
    }

    /// An empty line and then a line for each item, if there is any.
    fn section<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 {
                self.put("\n");
            }
            print(self, item);
            self.put("\n");
        }
    }

    fn comdats(&mut self) {
        let module = self.module;
        for index in module.used_comdats() {
            let comdat = module.comdats[index as usize];
            self.put("\n");
            self.name("$", module.text(comdat.name).0);
            self.put(" = comdat");
            self.word_after(comdat.selection.keyword_name());
            self.put("\n");
        }
    }

    /// The words that any symbol may have before its kind or type, each after a space.
    fn linkage(&mut self, symbol: &Symbol) {
        self.word_after(symbol.linkage.keyword_name().filter(|_| symbol.linkage != Linkage::EXTERNAL));
        self.word_after(symbol.visibility.keyword_name().filter(|_| symbol.visibility != Visibility::DEFAULT));
        self.word_after(symbol.dll_storage.keyword_name());
        self.word_after((symbol.thread_local != ThreadLocal::NO).then_some("thread_local"));
        if let Some(model) = symbol.thread_local.keyword_name() {
            ["(", model, ")"].into_iter().for_each(|piece| self.put(piece));
        }
    }

    /// Its section, comdat and alignment, each after `separator`.
    fn placement(&mut self, symbol: &Symbol, separator: &str) {
        let module = self.module;
        if !symbol.section.is_empty() {
            self.put(separator);
            self.put("section ");
            self.quoted(module.text(symbol.section).0);
        }
        if let Some(comdat) = symbol.comdat.and_then(|index| module.comdats.get(index as usize)) {
            self.put(separator);
            self.put("comdat");
            if module.text(comdat.name) != module.text(symbol.name) {
                self.name("($", module.text(comdat.name).0);
                self.put(")");
            }
        }
        if symbol.alignment != 0 {
            self.put(separator);
            self.slot("align ", Some(symbol.alignment));
        }
    }

    fn global(&mut self, id: GlobalId) {
        let global = &self.module[id];
        self.value(id.into());
        self.put(" =");
        self.word_after(
            (global.initializer.is_none() && global.symbol.linkage == Linkage::EXTERNAL).then_some("external"),
        );
        self.linkage(&global.symbol);
        self.word_after(global.symbol.unnamed_address.then_some("unnamed_addr"));
        if global.address_space() != 0 {
            self.slot(" addrspace(", Some(global.address_space()));
            self.put(")");
        }
        self.word_after(global.externally_initialized.then_some("externally_initialized"));
        self.put(if global.is_constant { " constant " } else { " global " });
        self.ty(global.ty());
        if let Some(initializer) = global.initializer {
            self.put(" ");
            self.value(initializer);
        }
        self.placement(&global.symbol, ", ");
    }

    fn alias(&mut self, id: AliasId) {
        let alias = &self.module[id];
        self.value(id.into());
        self.put(" =");
        self.linkage(&alias.symbol);
        self.word_after(alias.symbol.unnamed_address.then_some("unnamed_addr"));
        self.put(" alias ");
        match self.module.constant(alias.target) {
            Some(Constant::Expression { .. }) => self.value(alias.target),
            _ => self.typed(alias.target),
        }
    }

    pub fn function(&mut self, id: FunctionId) {
        let module = self.module;
        let (function, (result, parameters)) = (&module[id], module.signature(id));
        let (attributes, has_body) = (&module[function.attributes], !function.blocks.is_empty());
        self.function = Some(id);
        let mut known = attributes.at(Place::FUNCTION).take_while(|one| matches!(one, Attribute::Known(..))).peekable();
        if known.peek().is_some() {
            self.put("; Function Attrs:");
            self.attributes(known, false);
            self.put("\n");
        }
        self.put(if has_body { "define" } else { "declare" });
        self.linkage(&function.symbol);
        self.convention(function.convention);
        self.attributes(attributes.at(Place::RESULT), false);
        self.put(" ");
        self.ty(result);
        self.put(" ");
        self.value(id.into());
        self.put("(");
        let has_attributes = attributes.all().first().is_some_and(|(place, _)| *place != Place::FUNCTION);
        let mut arguments = function.arguments();
        let parameters = if self.is_full() { &[] } else { parameters };
        self.list(parameters.iter().enumerate(), |text, (index, &ty)| {
            text.ty(ty);
            if has_attributes {
                text.attributes(attributes.at(Place::parameter(index)), false);
            }
            if let Some(argument) = arguments.next().filter(|&argument| has_body && !module[argument].name.is_empty()) {
                text.name(" %", module.name(argument).0);
            }
        });
        self.end_parameters(matches!(module[function.ty()], Type::Function { variadic: true, .. }), parameters.len());
        self.after_parameters(id);
        if has_body {
            self.put(" {");
            self.body(id);
            self.put("}");
        }
        self.put("\n");
    }

    fn after_parameters(&mut self, id: FunctionId) {
        let function = &self.module[id];
        self.word_after(function.symbol.unnamed_address.then_some("unnamed_addr"));
        self.group_number(function.attributes);
        self.placement(&function.symbol, " ");
        if !function.collector.is_empty() {
            self.put(" gc ");
            self.quoted(self.module.text(function.collector).0);
        }
        let constants =
            [(" prefix ", function.prefix), (" prologue ", function.prologue), (" personality ", function.personality)];
        for (word, value) in constants {
            if let Some(value) = value {
                self.put(word);
                self.typed(value);
            }
        }
        function.attachments.iter().for_each(|attachment| self.attachment(" ", attachment.kind, attachment.node));
    }
}
