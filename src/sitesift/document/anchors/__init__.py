"""Describe a region that someone pointed at, and find it again in another version of the page."""

from sitesift.document.anchors.anchor import anchor_of, can_be_anchored, label_of
from sitesift.document.anchors.finding import RegionFinder

__all__ = ["RegionFinder", "anchor_of", "can_be_anchored", "label_of"]
