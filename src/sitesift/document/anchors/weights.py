"""How much each feature of `evidence.py` says that a box is an anchor's region.

A sum is the log of the odds against the region being gone. `training/fit_regions.py` fits both tables.
"""


class OldTextWeights:
    """For a box that holds much of the region's text."""

    bias = -1.58
    held = -0.73
    held_all = 0.81
    held_many = -0.34
    aligned = 1.75
    aligned_elsewhere = -0.77
    own = 2.04
    own_telling = 2.49
    own_all_that_is_left = 2.03
    own_elsewhere = -1.65
    own_telling_elsewhere = -0.16
    forms = -0.99
    same_start = 0.82
    same_end = -0.05
    foreign = -1.52
    foreign_any = -1.88
    edge = -0.14
    other_edge = -2.54
    near = 0.97
    expected_edge = 1.24
    expected_edges = 0.26
    in_gap = 1.54
    fills_gap = 1.38
    same_path = 0.3
    names_around = -0.34
    unique_name = 1.57
    unique_name_elsewhere = -0.48
    numbered_name = 1.12
    names = 0.3
    lacks_names = -1.98
    lost_unique_name = -0.86
    other_names = -0.57
    lacks_part_classes = -1.84
    same_tags = 0.49
    same_make = 0.04
    part_tags = 0.01
    same_part_tags = 0.05
    same_size = 0.45
    larger = -1.58
    smaller = 0.08
    length = -0.24
    had_twins = -0.38
    more_twins = 0.16
    fewer_twins = -2.66
    same_twin = -0.93


class NewTextWeights:
    """For a box that holds little or none of it, as a teaser does a day later."""

    bias = -4.13
    held = -1.19
    held_all = 0.0
    held_many = -0.65
    aligned = 2.67
    aligned_elsewhere = -0.77
    own = 2.25
    own_telling = 2.98
    own_all_that_is_left = 2.31
    own_elsewhere = -0.9
    own_telling_elsewhere = -0.45
    forms = -3.98
    same_start = 2.16
    same_end = -0.35
    foreign = -2.28
    foreign_any = -1.24
    edge = 0.76
    other_edge = -1.11
    near = 0.02
    expected_edge = 2.2
    expected_edges = 1.13
    in_gap = 0.85
    fills_gap = 1.09
    same_path = -0.85
    names_around = -1.22
    unique_name = 3.78
    unique_name_elsewhere = -0.45
    numbered_name = 2.16
    names = 0.42
    lacks_names = -1.65
    lost_unique_name = -0.25
    other_names = -0.26
    lacks_part_classes = -1.33
    same_tags = 1.99
    same_make = 1.34
    part_tags = 1.9
    same_part_tags = 0.77
    same_size = -1.33
    larger = -1.88
    smaller = -2.09
    length = 1.17
    had_twins = -0.15
    more_twins = -0.98
    fewer_twins = -3.36
    same_twin = -0.53
