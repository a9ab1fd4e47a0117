"""The notification targets of a tag, or of everything, known by their position, since they are secret."""

from sitesift.check.options import effective_options
from sitesift.engine.delivery import send_test
from sitesift.errors import InputError, NotFoundError
from sitesift.model.watches import Watch
from sitesift.notify.secrets import redacted
from sitesift.service import Service


def add_target(service: Service, tag: str, target: str) -> None:
    service.defaults.edit(
        tag, notify=list(dict.fromkeys([*service.defaults.get(tag).notify, target.strip()]))
    )


def remove_target(service: Service, tag: str, position: int) -> None:
    gone = _target(service, tag, position)
    service.defaults.edit(
        tag, notify=[target for target in service.defaults.get(tag).notify if target != gone]
    )


def try_target(service: Service, tag: str, position: int) -> None:
    """Send a test. DeliveryError says why it did not arrive."""
    target = _target(service, tag, position)
    send_test(
        target, None if target in service.store.defaults.all()[tag][1] else service.policy, service.clock
    )


def try_targets_of(service: Service, watch: Watch) -> int:
    """Send a test to each target that the watch has or inherits, and count them."""
    terms = effective_options(watch, service.store.defaults.all(), service.settings)
    if not terms.options.notify:
        raise InputError(f"watch {watch.id} has no target: give one to it, to its tag or to every watch")
    for target in terms.options.notify:
        send_test(target, None if target in terms.trusted_targets else service.policy, service.clock)
    return len(terms.options.notify)


def targets_behind(service: Service) -> list[str]:
    """Those with messages that should have arrived by now, safe to show."""
    return list(dict.fromkeys(map(redacted, service.outbox.targets(service.clock(), waiting_too=True))))


def _target(service: Service, tag: str, position: int) -> str:
    targets = service.defaults.get(tag).notify
    if not 0 <= position < len(targets):
        raise NotFoundError("that target is gone: reload the page")
    return targets[position]
