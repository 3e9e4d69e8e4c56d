"""Layouts, the command and the manual."""

import json
import re
import runpy
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import dxschema


def test_source_is_laid_out_under_dxc_options(tmp_path):
    (tmp_path / "lamp.hlsli").write_text("struct Lamp { float3 position; half range; };")
    source = '#include "lamp.hlsli"\ncbuffer Frame { float2x3 turn; Lamp lamp; };'
    plain = dxschema.layout(source, ["-I", str(tmp_path)], structs=["Lamp"])
    assert (plain.cbuffers[0].members[1].offset, plain.structs[0].size) == (48, 16)
    (tmp_path / "frame.hlsl").write_text(source)
    assert dxschema.layout(tmp_path / "frame.hlsl", ["-Zpr"]).cbuffers[0].members[1].offset == 32
    with pytest.raises(dxschema.Error, match=r":1:\d+: .*lamp\.hlsli"):
        dxschema.layout(source)


def test_layout_loses_no_option_and_says_what_it_was_given(fixtures):
    source = fixtures / "dxc/pipelines/lit_ps.hlsl"
    assert dxschema.layout(source, ["-Zpr", "-I", fixtures, "lit_ps.hlsl"]) == dxschema.layout(source, "-Zpr")
    for word in ["Zpr", "@options.txt"]:
        with pytest.raises(dxschema.Error, match="neither an option of DXC nor the source"):
            dxschema.layout(source, [word])
    with pytest.raises(dxschema.Error, match="is a compiled shader"):
        dxschema.layout(source.with_suffix(".dxil"))
    with pytest.raises(ValueError, match="give Path"):
        dxschema.layout(str(source))


def test_the_command_is_installed(fixtures):
    def run(*arguments):
        command = Path(sysconfig.get_path("scripts")) / "dxschema"
        return subprocess.run([command, *arguments], capture_output=True, check=False)

    assert json.loads(run("reflect", fixtures / "dxc/pipelines/blur_cs.dxil", "--json").stdout)["stage"] == "compute"
    assert dxschema.__version__.encode() in run("--version").stdout
    assert [run("validate", __file__).returncode, run("--no-such-option").returncode] == [1, 2]


def test_the_manual_runs(fixtures, tmp_path, monkeypatch):
    shutil.copytree(fixtures / "dxc/pipelines", tmp_path / "shaders")
    monkeypatch.chdir(tmp_path)
    pages = [fixtures.parent / "docs/python.md", fixtures.parent / "README.md"]
    for page in pages:
        blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        Path("page.py").write_text("\n".join(blocks), encoding="utf-8")
        runpy.run_path("page.py")
    assert dxschema.Shader(Path("shipped/lit_ps.dxil").read_bytes()).reflect().names_stripped
