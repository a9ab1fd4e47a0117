"""The forms that edit stored options: what they show, and the changes that they bring back."""

from typing import Any

from sitesift.model.options import Options
from sitesift.model.url_secrets import without_secrets
from sitesift.model.watches import Watch
from sitesift.service import Service, describe_options
from sitesift.web.forms import KEPT_BOXES, PostedForm, as_posted, posted_options, shown_options, ticked
from sitesift.web.merging import FormSnapshot, merged
from sitesift.web.picker.following import learned_fields, with_only_fields

_SETS = ("tags", "kinds", "select", "ignore", "ignore_text", "ignore_regex")
_WITHOUT_CONTROL = ("fields", "wrapper")


def options_snapshot(service: Service, options: Options) -> FormSnapshot:
    stored, described, fingerprint = options.to_json(), describe_options(options), service.fingerprints.of
    snapshot = FormSnapshot()
    for name, value in shown_options(options).items():
        if name in KEPT_BOXES:
            snapshot.sets[name] = list(map(fingerprint, stored.get(name, ())))
        elif name in _SETS:
            snapshot.sets[name] = as_posted(name, value)
        elif name not in _WITHOUT_CONTROL:
            snapshot.values[name] = as_posted(name, value)
            if described.get(name) != stored.get(name):
                snapshot.fingerprints[name] = fingerprint(repr(stored[name]))
    return snapshot


def watch_snapshot(service: Service, watch: Watch) -> FormSnapshot:
    snapshot = options_snapshot(service, watch.options)
    snapshot.values["url"] = shown = without_secrets(watch.url)
    if shown != watch.url:
        snapshot.fingerprints["url"] = service.fingerprints.of(watch.url)
    snapshot.sets["kept_field"] = learned_fields(watch.options)
    return snapshot


def options_changes(service: Service, form: PostedForm, options: Options) -> dict[str, Any]:
    return _changes(service, form, options, options_snapshot(service, options), {}, ask=True)


def watch_changes(
    service: Service, form: PostedForm, watch: Watch, *, ask: bool = True
) -> tuple[str | None, dict[str, Any]]:
    """The new URL if there is one, and the changes of options."""
    more: dict[str, Any] = {"url": form["url"].strip()} if "url" in form else {}
    if "kept_field" in form:
        more["kept_field"] = list(filter(None, form.getlist("kept_field")))
    changes = _changes(service, form, watch.options, watch_snapshot(service, watch), more, ask=ask)
    if "kept_field" in changes:
        changes |= with_only_fields(watch.options, changes.pop("kept_field"))
    return changes.pop("url", None), changes


def _changes(
    service: Service,
    form: PostedForm,
    options: Options,
    now: FormSnapshot,
    more: dict[str, Any],
    *,
    ask: bool,
) -> dict[str, Any]:
    """A box stands for a position in the list as the form showed it, whose items it knows by fingerprint."""
    posted, opened = posted_options(form, type(options)()), now.as_opened(form)
    boxed = [name for name in KEPT_BOXES if name in posted]
    for name in boxed:
        posted[name] = [*ticked(form, name, opened.sets.get(name, [])), *posted[name]]
    changes = merged(form, posted | more, now, ask=ask)
    for name in changes.keys() & boxed:
        items = {service.fingerprints.of(item): item for item in getattr(options, name)}
        changes[name] = [items.get(item, item) for item in changes[name]]
    return changes | {name: posted[name] for name in _WITHOUT_CONTROL if name in posted}
