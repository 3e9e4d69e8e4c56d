//! The writer of `dx.*` metadata against the reader.

use dxschema_dxil::Module;
use dxschema_dxil::dx::records::*;
use dxschema_dxil::dx::tags::*;
use dxschema_dxil::dx::{Link, Reader, Tag, Writer};

use crate::support::{assert_same, programs, shaders};

/// Reads nodes from one module, and writes them afresh into its copy.
struct Copier<'m> {
    reader: Reader<'m>,
    writer: Writer<'m>,
}

impl Copier<'_> {
    fn record<R: Record>(&mut self, link: Link, follow: impl FnOnce(&mut Self, &mut R)) -> Link {
        if link.node().is_none() {
            return link;
        }
        let mut record = self.reader.record(link).unwrap();
        follow(self, &mut record);
        self.writer.record(&record)
    }

    fn plain<R: Record>(&mut self, link: Link) -> Link {
        self.record(link, |_, _: &mut R| {})
    }

    fn run<R: Record>(&mut self, link: Link, follow: impl Fn(&mut Self, &mut R)) -> Link {
        let mut records: Vec<R> = self.reader.run(link).map(Result::unwrap).collect();
        records.iter_mut().for_each(|record| follow(self, record));
        self.writer.run(&records)
    }

    fn list(&mut self, link: Link, mut copy: impl FnMut(&mut Self, Link) -> Link) -> Link {
        let old: Vec<Link> = self.reader.list(link).map(Result::unwrap).collect();
        let new: Vec<Link> = old.into_iter().map(|link| copy(self, link)).collect();
        self.writer.list(new)
    }

    fn tags<T: Tag>(&mut self, link: Link, follow: impl Fn(&mut Self, &mut T)) -> Link {
        let mut tags: Vec<T> = self.reader.tags(link).map(Result::unwrap).collect();
        tags.iter_mut().for_each(|tag| follow(self, tag));
        self.writer.tags(tags)
    }

    fn plain_tags<T: Tag>(&mut self, link: Link) -> Link {
        self.tags(link, |_, _: &mut T| {})
    }

    fn root(&mut self, code: RecordCode, link: Link) -> Link {
        match code {
            RecordCode::VERSION => self.plain::<Version>(link),
            RecordCode::SHADER_MODEL => self.plain::<ShaderModel>(link),
            RecordCode::ENTRY_POINT => self.record(link, Self::entry_point),
            RecordCode::RESOURCES => self.record(link, Self::resources),
            RecordCode::ANNOTATIONS => self.record(link, Self::annotations),
            RecordCode::VIEW_ID_STATE => self.plain::<ViewIdState>(link),
            RecordCode::PAYLOAD_ANNOTATION => self.record(link, |own, payload: &mut PayloadAnnotation| {
                payload.fields = own.list(payload.fields, Self::plain_tags::<PayloadTag>);
            }),
            RecordCode::TARGET_TYPE => self.plain::<TargetType>(link),
            RecordCode::ROOT_SIGNATURE => self.plain::<RootSignature>(link),
            RecordCode::SUBOBJECT => self.record(link, |own, subobject: &mut Subobject| {
                let content: SubobjectTag = own.reader.variant(subobject.content).unwrap().unwrap();
                subobject.content = own.writer.variant(&content);
            }),
            RecordCode::COUNT => self.run(link, |_, _: &mut Count| {}),
            RecordCode::INTERMEDIATE_OPTION => self.plain::<IntermediateOption>(link),
            RecordCode::SOURCE_FILE => self.plain::<SourceFile>(link),
            RecordCode::STRINGS => self.plain::<Strings>(link),
            RecordCode::BINDING_OVERRIDE => self.plain::<BindingOverride>(link),
            _ => panic!("no named node holds {code}"),
        }
    }

    fn entry_point(&mut self, entry: &mut EntryPoint) {
        entry.signatures = self.record(entry.signatures, |own, lists: &mut Signatures| {
            for list in [&mut lists.inputs, &mut lists.outputs, &mut lists.patch_or_primitive] {
                *list = own.list(*list, |own, link| {
                    own.record(link, |own, it: &mut SignatureElement| it.tags = own.plain_tags::<ElementTag>(it.tags))
                });
            }
        });
        entry.resources = self.record(entry.resources, Self::resources);
        entry.properties = self.tags(entry.properties, |own, property| {
            if let Property::NodeInputs { inputs: list } | Property::NodeOutputs { outputs: list } = property {
                *list = own.list(*list, Self::node_io);
            }
        });
    }

    fn node_io(&mut self, link: Link) -> Link {
        self.tags(link, |own, tag| {
            if let NodeIoTag::Record { tags } = tag {
                *tags = own.plain_tags::<NodeRecordTag>(*tags);
            }
        })
    }

    fn resources(&mut self, lists: &mut Resources) {
        macro_rules! class {
            ($list:ident, $record:ty, $tag:ty) => {
                lists.$list = self.list(lists.$list, |own, link| {
                    own.record(link, |own, it: &mut $record| it.tags = own.plain_tags::<$tag>(it.tags))
                })
            };
        }
        class!(srvs, Srv, ViewTag);
        class!(uavs, Uav, ViewTag);
        class!(cbvs, Cbv, CbvTag);
        lists.samplers = self.list(lists.samplers, Self::plain::<Sampler>);
    }

    fn annotations(&mut self, group: &mut Annotations) {
        group.pairs = if AnnotationSubject(group.subject) == AnnotationSubject::STRUCTS {
            self.run(group.pairs, |own, pair: &mut AnnotatedStruct| pair.annotation = own.struct_annotation(pair))
        } else {
            self.run(group.pairs, |own, pair: &mut AnnotatedFunction| {
                pair.parameters = own.list(pair.parameters, |own, link| {
                    own.record(link, |own, it: &mut ParameterAnnotation| it.tags = own.field(it.tags))
                });
            })
        };
    }

    fn struct_annotation(&mut self, pair: &AnnotatedStruct) -> Link {
        self.record(pair.annotation, |own, annotation: &mut StructAnnotation| {
            annotation.fields = own.list(annotation.fields, |own, link| {
                // A field never has the tag 0, which is the only one of a struct.
                let first = own.reader.tags::<StructTag>(link).next();
                if own.reader.operands(link).len() != 2 || first.is_none() {
                    return own.field(link);
                }
                own.tags(link, |own, tag| {
                    if let StructTag::TemplateArguments { arguments } = tag {
                        *arguments = own.list(*arguments, Self::plain_tags::<TemplateArgument>);
                    }
                })
            });
        })
    }

    fn field(&mut self, link: Link) -> Link {
        self.tags(link, |own, tag| {
            if let FieldTag::BitFields { fields } = tag {
                *fields = own.list(*fields, Self::field);
            }
        })
    }
}

fn written_afresh(module: &Module) -> Module {
    let mut copy = module.clone();
    let mut copier = Copier { reader: Reader::new(module), writer: Writer::new(&mut copy) };
    for &name in NamedNode::values() {
        let links: Vec<Link> = copier.reader.named(name).map(|link| copier.root(name.record(), link)).collect();
        if !links.is_empty() {
            copier.writer.set_named(name, links);
        }
    }
    copy
}

#[test]
fn all_metadata_is_written_as_it_was_read() {
    for path in shaders() {
        for (part, bitcode) in programs(&path) {
            let module = Module::read(&bitcode).unwrap();
            let [written, read] = [&written_afresh(&module), &module].map(|module| module.listing().unwrap());
            if read.contains("!\"Mesa") {
                assert_same(&expanded(&written), &expanded(&read), (&path, part));
            } else {
                assert_same(&written, &read, (&path, part));
            }
        }
    }
}

/// The named nodes with all that they link to, but without the widths of integers, which Mesa chooses unlike DXC.
fn expanded(listing: &str) -> String {
    fn expand(listing: &str, node: &str) -> String {
        let operand = |text: &str| match text.strip_prefix('!').filter(|number| number.parse::<u32>().is_ok()) {
            Some(_) => {
                expand(listing, listing.lines().find_map(|line| line.strip_prefix(&format!("{text} = "))).unwrap())
            }
            None => text.replace("i1 false", "i32 0").replace("i1 true", "i32 1").replace("i8 ", "i32 "),
        };
        let operands = node.trim_start_matches("!{").trim_end_matches('}').split(", ");
        format!("({})", operands.map(operand).collect::<Vec<_>>().join(" "))
    }
    let named = listing.lines().filter(|line| line.starts_with("!dx.")).filter_map(|line| line.split_once(" = "));
    named.map(|(name, node)| format!("{name} {}\n", expand(listing, node))).collect()
}

#[test]
fn an_update_keeps_odd_spellings_and_unknown_operands() {
    let mut module = Module::parse("!dx.version = !{!0} \n !0 = !{i16 1, i16 6, !\"later\"}").unwrap();
    let link = Reader::new(&module).named(NamedNode::VERSION).next().unwrap();
    Writer::new(&mut module).update(link, |version: &mut Version| version.minor = 8).unwrap();
    assert!(module.listing().unwrap().contains("!0 = !{i16 1, i32 8, !\"later\"}"));
}

#[test]
fn a_tag_is_replaced_inserted_or_removed_among_unknown_ones() {
    let changed = |change: fn(&mut Writer<'_>, Link) -> Link| {
        let mut module = Module::parse("!dx.version = !{!0} \n !0 = !{i32 3, i8 1, i32 99, null}").unwrap();
        let mut writer = Writer::new(&mut module);
        let old = writer.reader().named(NamedNode::VERSION).next().unwrap();
        let new = change(&mut writer, old);
        writer.set_named(NamedNode::VERSION, [new]);
        module.listing().unwrap().lines().last().unwrap().to_owned()
    };
    const USED: ElementTag = ElementTag::UsageMask { mask: 7 };
    assert_eq!(changed(|writer, tags| writer.with_tag(tags, &USED)), "!0 = !{i32 3, i32 7, i32 99, null}");
    assert_eq!(changed(|writer, tags| writer.without_tag(tags, &USED)), "!0 = !{i32 99, null}");
    let inserted = changed(|writer, tags| writer.with_tag(tags, &ElementTag::Stream { stream: 2 }));
    assert_eq!(inserted, "!0 = !{i32 0, i32 2, i32 3, i8 1, i32 99, null}");
}
