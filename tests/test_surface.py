"""Programs written against a release keep working, so what is public may grow and never shrink."""

import asyncio
import inspect
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path

import click

import sitesift
import sitesift.plugins
from sitesift.cli import sitesift as root_command
from sitesift.mcp import create_server
from sitesift.model.options import WatchOptions
from sitesift.service import Service
from sitesift.service.plugin_health import REGISTRIES
from sitesift.settings import Settings
from sitesift.web.app import create_app

PINNED = Path(__file__).with_name("surface.txt")
# Of these values only what docs/python.md lists is public.
ATTRIBUTES = {
    "Change": "op kind old new words heading old_heading item importance in_frame section to_json",
    "CheckResult": "id name url checked_at status alert summary kinds changes fields previous_fields "
    "pages items error warning to_json",
    "Diff": "changes kinds to_json",
    "Reading": "title text markdown product items lists entities to_json",
    "Event": "id at type summary alert kinds old_version_id new_version_id fields previous_fields pages "
    "items",
    "Version": "id page_url fetched_at final_url content_type size hashes pinned",
    "Watch": "id url name options fields paused broken error warning created_at checked_at changed_at "
    "next_check_at",
}


def arguments_of(name, function):
    yield f"python {name}"
    for position, argument in enumerate(inspect.signature(function).parameters.values()):
        if argument.name != "self":
            place = f" at {position}" if argument.kind == argument.POSITIONAL_OR_KEYWORD else ""
            yield f"python {name} {argument.name}{place}{' required' * (argument.default is argument.empty)}"


def python_names():
    for name in sitesift.__all__:
        thing = getattr(sitesift, name)
        if name in ATTRIBUTES:
            yield from (f"python {name}.{part}" for part in ATTRIBUTES[name].split() if hasattr(thing, part))
        elif inspect.isfunction(thing):
            yield from arguments_of(name, thing)
        elif issubclass(thing, Exception):
            yield f"python {name}"
        else:
            for part in (part for part in vars(thing) if not part.startswith("_")):
                member = getattr(thing, part)
                yield from (
                    arguments_of(f"{name}.{part}", member) if callable(member) else [f"python {name}.{part}"]
                )
    yield from arguments_of("Monitor", sitesift.Monitor)
    yield from arguments_of("AsyncMonitor", sitesift.AsyncMonitor)


def plugin_names():
    for name in sitesift.plugins.__all__:
        thing = getattr(sitesift.plugins, name)
        if is_dataclass(thing):
            yield from arguments_of(f"plugins.{name}", thing)
        else:
            for part in (part for part in vars(thing) if not part.startswith("_")):
                yield from arguments_of(f"plugins.{name}.{part}", getattr(thing, part))
    yield from (f"entry-point group {registry.group}" for registry in REGISTRIES)


def flags_of(path, command):
    yield f"command {path}"
    for option in command.params:
        if isinstance(option, click.Option):
            yield from (f"command {path} {flag}" for flag in (*option.opts, *option.secondary_opts))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from flags_of(f"{path} {name}", command.get_command(context, name))


def routes():
    with Service.open() as service:
        described = create_app(service).openapi()
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            yield f"route {method.upper()} {path}"
            yield from (
                f"route {method.upper()} {path} {one['name']}" for one in operation.get("parameters", ())
            )
    for name, schema in described["components"]["schemas"].items():
        yield from (f"key {name}.{key}" for key in schema.get("properties", ()))


def agent_tools():
    with Service.open() as service:
        tools = asyncio.run(create_server(service).list_tools())
    for tool in tools:
        yield f"tool {tool.name}"
        yield from (f"tool {tool.name} {argument}" for argument in tool.input_schema["properties"])


def surface():
    return {
        *python_names(),
        *plugin_names(),
        *flags_of("sitesift", root_command),
        *routes(),
        *agent_tools(),
        *(f"option {option.name}" for option in fields(WatchOptions)),
        *(f"setting SITESIFT_{setting.name.upper()}" for setting in fields(Settings)),
    }


def test_nothing_public_has_gone_and_all_that_is_new_is_pinned():
    pinned, found = set(PINNED.read_text("utf-8").splitlines()), surface()
    assert sorted(pinned - found) == [], "these were released, and must stay"
    assert sorted(found - pinned) == [], "add these to surface.txt if they are to stay for good"


def test_help_and_a_diff_import_nothing_heavy(tmp_path):
    (tmp_path / "page.html").write_text("<p>Tea")
    program = (
        "import sys; from sitesift.cli import run; run(['--help']); run(['diff', 'page.html', 'page.html']);"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    imported = set(ran.stdout.splitlines()[-1].split())

    assert "turbohtml" in imported
    assert imported.isdisjoint({"aiohttp", "alembic", "apprise", "fastapi", "jinja2", "rich", "sqlalchemy"})
