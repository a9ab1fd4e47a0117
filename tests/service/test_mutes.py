import pytest


@pytest.mark.parametrize(
    ("own", "muted_tags", "inherited_from"),
    [
        (False, [], ""),
        (True, [], ""),
        (False, ["coffee"], ""),
        (False, ["tea"], "the tag “tea”"),
        (True, ["tea", ""], "the tag “tea” and the settings for all watches"),
    ],
)
def test_a_mute_names_its_sources_and_agrees_with_what_checks_apply(watched, own, muted_tags, inherited_from):
    service = watched.monitor._service
    watched.start(tags=["tea", "pots"], muted=own)
    for tag in muted_tags:
        service.defaults.edit(tag, muted=True)
    watch = service.watches.get(watched.id)
    mute = service.defaults.mutes([watch])[watch.id]
    assert (mute.own, mute.inherited_from) == (own, inherited_from)
    assert bool(mute) == service.watches.effective_options(watch).muted
