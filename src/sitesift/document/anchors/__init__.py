"""Describe a region that someone pointed at, and find it again in another version of the page."""

from sitesift.document.anchors.anchor import WITHOUT_TEXT, anchor_of, can_be_anchored, label_of, parse_anchor
from sitesift.document.anchors.finding import RegionFinder

__all__ = ["WITHOUT_TEXT", "RegionFinder", "anchor_of", "can_be_anchored", "label_of", "parse_anchor"]
