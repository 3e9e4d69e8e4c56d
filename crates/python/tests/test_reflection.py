import dataclasses
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import dxschema
from dxschema.enums import FeatureFlags, ResourceClass, ResourceKind, ShaderKind


def test_results_have_attributes_and_enums(blur):
    reflection = blur.reflect()
    assert (reflection.stage, reflection.thread_group) == (ShaderKind.COMPUTE, (64, 1, 1))
    assert (reflection.counters["insts"], reflection.group_shared_bytes) == (471, 1248)
    target = reflection.binding("target")
    assert (target.class_, target.kind, target.register) == (ResourceClass.UAV, ResourceKind.TEXTURE_2D, 0)
    assert f"{target.class_} {target.kind}" == "UAV TEXTURE_2D"
    weights = reflection.buffer("Blur").members[2]
    assert (weights.scalar, weights.columns, weights.count, weights.stride) == ("float", 4, 2, 16)


def test_features_defaults_and_heap_accesses(shader):
    assert FeatureFlags.DOUBLES in shader("dxc/flags/doubles_divide.dxil").reflect().features
    steps = shader("cases/engines/fxc_defaults.dxbc").reflect().cbuffers[0].members[2]
    assert (steps.default, steps.default_bytes) == (7, b"\7\0\0\0")
    assert [access.stride for access in shader("cases/engines/heap_struct.dxil").reflect().heap_accesses] == [
        20,
        None,
        None,
    ]


def assert_has_every_key(loaded, plain):
    if dataclasses.is_dataclass(loaded):
        for key, value in plain.items():
            assert_has_every_key(getattr(loaded, "class_" if key == "class" else key), value)
    elif isinstance(loaded, list):
        for pair in zip(loaded, plain, strict=True):
            assert_has_every_key(*pair)


def test_the_classes_have_every_key_of_the_json(every_shader):
    for path in every_shader:
        shader = dxschema.Shader(path.read_bytes())
        assert_has_every_key(shader.reflect(), json.loads(shader._own.reflect()))


def test_a_value_without_a_name_is_kept():
    assert (int(ShaderKind(77)), str(ShaderKind(77)), ShaderKind.parse("ShaderKind(77)")) == (77, "77", 77)
    assert FeatureFlags.parse(["Doubles", "0x8000000000000"]) == 1 | 1 << 51


def test_bad_bytes_raise_an_error_with_a_kind(blur):
    with pytest.raises(dxschema.Error) as caught:
        dxschema.Shader(bytes(blur)[:99])
    assert caught.value.kind == pickle.loads(pickle.dumps(caught.value)).kind == dxschema.ErrorKind.TRUNCATED
    with pytest.raises(TypeError):
        dxschema.Shader("blur_cs.dxil")


def test_a_shader_goes_to_threads_and_processes(blur):
    assert pickle.loads(pickle.dumps(blur)) == blur == dxschema.Shader(bytearray(bytes(blur)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(dxschema.Shader.validate, [blur] * 4)) == [[]] * 4


def test_a_stripped_shader_has_its_costs(shader):
    lit = shader("dxc/pipelines/lit_ps.dxil")
    stats = lit.strip(names=True).stats()
    assert (stats.loops, stats.counters["tex_norm"], stats.hash) == (1, 3, lit.stats().hash)
