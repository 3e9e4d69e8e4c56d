import pytest

import dxschema
from dxschema import enums, parts


def test_validation_follows_a_policy(shader):
    doubles = shader("dxc/flags/doubles_divide.dxil")
    assert doubles.validate().ok
    findings = doubles.validate(deny_features=enums.FeatureFlags.DOUBLES)
    assert not findings.ok
    assert doubles.validate(deny_features=enums.FeatureFlags.DOUBLES, allow=[findings[0].rule]).ok
    assert doubles.validate(deny_features=["doubles"]) == findings
    assert doubles.validate(max_shader_model="5.1") == doubles.validate(max_shader_model=(5, 1)) != []
    with pytest.raises(ValueError, match="did you mean `digest-wrong`"):
        doubles.validate(allow=["digest-wong"])


def test_stages_link(shader):
    vertex = shader("dxc/pipelines/link_vs.dxil")
    assert dxschema.link([vertex, shader("dxc/pipelines/link_ps_same.dxil")]).ok
    assert not dxschema.link([vertex, shader("dxc/pipelines/link_ps_missing_semantic.dxil")]).ok


def test_strip_and_rebind_give_valid_shaders(blur):
    moved = blur.rebind({"source": "t7,space2"})
    assert moved == blur.rebind(["t0=t7,space2"])
    stripped = moved.strip(names=True)
    assert stripped.validate().ok
    assert "weights" in moved.disassemble()
    assert "weights" not in stripped.disassemble()
    assert (stripped.reflect().bindings[1].register, stripped.reflect().bindings[1].space) == (7, 2)
    with pytest.raises(dxschema.Error, match="absent"):
        blur.rebind({"absent": "t1"})
    with pytest.raises(ValueError, match="say what"):
        blur.strip()


def test_specialize_removes_dead_code(shader, blur):
    fancy = shader("cases/engines/patch_me.dxil")
    assert "Sin(" in fancy.disassemble()
    assert "Sin(" not in fancy.specialize({"fancy": 0}).disassemble()
    assert blur.specialize(thread_group=(32, 2, 1)).reflect().thread_group == (32, 2, 1)


def test_a_listing_assembles(shader):
    vertex = shader("dxc/pipelines/link_vs.dxil")
    assert dxschema.Shader.assemble(vertex.disassemble()).validate().ok
    assert vertex.with_program(vertex.part("DXIL").bitcode).validate().ok
    with pytest.raises(dxschema.Error, match="line 2 of the listing"):
        dxschema.Shader.assemble("\ndefine")


def test_root_signatures(blur):
    derived = dxschema.root_signature.derive([blur])
    assert dxschema.root_signature.compile(derived.reflect().root_signature) == derived
    assert blur.validate(root_signature=derived).ok
    assert not blur.validate(root_signature=dxschema.root_signature.compile("CBV(b0)")).ok


def test_every_part_comes_back_as_it_was(every_shader):
    for path in every_shader:
        shader = dxschema.Shader(path.read_bytes())
        if not bytes(shader).startswith(b"DXBC"):
            continue
        for tag in set(shader.tags) & {tag for part in parts.Part.__subclasses__() for tag in part.TAGS}:
            part = shader.part(tag)
            encoded = shader._own.encode_part(tag, type(part).__name__, dxschema._plain.dump(part))
            assert encoded == shader.part_bytes(tag), (path, tag)


def test_a_part_is_edited_by_its_fields():
    root = dxschema.root_signature.compile("CBV(b0)")
    part = root.part("RTS0", parts.RootSignature)
    part.parameters[0].visibility = enums.ShaderVisibility.PIXEL
    part.static_samplers.append(parts.StaticSampler(register=3))
    expected = dxschema.root_signature.compile("CBV(b0, visibility = SHADER_VISIBILITY_PIXEL), StaticSampler(s3)")
    assert root.set_part("RTS0", part).reflect().root_signature == expected.reflect().root_signature

    part.static_samplers[0].register = -1
    with pytest.raises(OverflowError, match=r"static_samplers\[0\].register"):
        root.set_part("RTS0", part)
    with pytest.raises(KeyError):
        root.part("PSV0")


def test_an_edit_that_breaks_a_rule_is_refused(blur):
    state = blur.part("PSV0")
    state.bindings.pop()
    with pytest.raises(dxschema.Error) as caught:
        blur.set_part("PSV0", state)
    assert not caught.value.findings.ok
    assert blur.with_strictness("allow_invalid").set_part("PSV0", state).notes == caught.value.findings


def test_a_mistake_in_a_root_signature_has_its_line():
    with pytest.raises(dxschema.Error, match=r"^line 2, column 1: expected"):
        dxschema.root_signature.compile("CBV(b0),\nfoo")
