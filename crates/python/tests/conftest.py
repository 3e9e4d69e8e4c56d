"""The tests run against the installed package, on the project's fixtures."""

from collections.abc import Callable
from pathlib import Path

import pytest

import dxschema


@pytest.fixture(scope="session")
def fixtures() -> Path:
    return Path(__file__).resolve().parents[3] / "fixtures"


@pytest.fixture(scope="session")
def shader(fixtures: Path) -> Callable[[str], dxschema.Shader]:
    return lambda path: dxschema.Shader((fixtures / path).read_bytes())


@pytest.fixture
def blur(shader: Callable[[str], dxschema.Shader]) -> dxschema.Shader:
    return shader("dxc/pipelines/blur_cs.dxil")


@pytest.fixture(scope="session")
def every_shader(fixtures: Path) -> list[Path]:
    folders = ["dxc", "fxc", "cases/operations"]
    paths = [path for folder in folders for path in (fixtures / folder).rglob("*.dx[ib][lc]")]
    assert len(paths) > 50
    return sorted(paths)
