"""Learn where the values stand on pages of one template, and find them on others."""

from sitesift.extract.files import dump, load
from sitesift.extract.learning import learn, learn_from, teach

__all__ = ["dump", "learn", "learn_from", "load", "teach"]
