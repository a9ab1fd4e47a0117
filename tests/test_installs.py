import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DOCKERFILE = (ROOT / "Dockerfile").read_text("utf-8")


def test_the_image_installs_the_pinned_versions_from_files_that_its_build_can_see():
    [install] = re.findall(r"pip install.*", DOCKERFILE)
    assert "--constraint constraints.txt" in install
    copied = {
        name for line in re.findall(r"^COPY ([^-].*) \S+$", DOCKERFILE, re.MULTILINE) for name in line.split()
    }
    allowed = set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text("utf-8"), re.MULTILINE))
    assert "constraints.txt" in copied
    assert copied <= allowed


def test_all_that_the_image_installs_is_pinned_within_its_bounds():
    lines = re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text("utf-8"), re.MULTILINE)
    pins = {canonicalize_name(name): pinned for name, pinned in lines}
    extras = re.search("ARG EXTRAS=(.*)", DOCKERFILE)[1].split(",")
    optional = (line for extra in extras for line in PROJECT["optional-dependencies"][extra])
    for requirement in map(Requirement, (*PROJECT["dependencies"], *optional)):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement
