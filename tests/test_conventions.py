"""Rules for the whole source that no linter checks."""

import ast
from collections import defaultdict
from pathlib import Path

import sitesift

ROOT = Path(sitesift.__file__).parent


def nodes(kind):
    """Each node of this kind in the source, with the path of its module."""
    for path in sorted(ROOT.rglob("*.py")):
        tree = ast.parse(path.read_text("utf-8"))
        module = path.relative_to(ROOT).as_posix()
        yield from ((module, node) for node in ast.walk(tree) if isinstance(node, kind))


def test_no_two_classes_share_a_name():
    modules = defaultdict(list)
    for module, node in nodes(ast.ClassDef):
        if not module.startswith("web/api/"):  # A REST model is named after what it describes.
            modules[node.name.lstrip("_")].append(module)
    assert {name: places for name, places in modules.items() if len(places) > 1} == {}


def test_only_the_default_clock_reads_the_real_time():
    readers = {
        module
        for module, call in nodes(ast.Call)
        if ast.unparse(call.func) in ("now", "times.now", "datetime.now", "date.today", "time.time")
    }
    assert readers == {"model/times.py", "demo/shop.py"}  # The shop stands in for someone else's server.
