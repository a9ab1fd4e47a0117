"""How much each feature of `evidence.py` says that a box is an anchor's region.

A sum is the log of the odds against the region being gone. `training/fit_regions.py` fits both tables.
"""


class OldTextWeights:
    """For a box that holds much of the region's text."""

    bias = -0.96
    held = -0.54
    held_all = 0.6
    held_many = -0.03
    copies_lost = -5.07
    no_copy_lost = 1.37
    aligned = 1.59
    aligned_elsewhere = -1.14
    own = 2.2
    own_telling = 2.92
    own_all_that_is_left = 2.4
    own_elsewhere = -1.89
    own_telling_elsewhere = -0.28
    forms = -0.85
    same_start = 0.92
    same_end = 0.26
    foreign = -1.41
    foreign_any = -2.06
    edge = -0.5
    other_edge = -2.97
    near = 0.92
    expected_edge = 1.28
    expected_edges = -0.53
    in_gap = 1.65
    fills_gap = 1.38
    same_path = 0.65
    names_around = 0.06
    unique_name = 1.08
    unique_name_elsewhere = -0.7
    numbered_name = 1.26
    names = 0.58
    lacks_names = -1.76
    lost_unique_name = -0.87
    other_names = -0.36
    lacks_part_classes = -1.62
    same_tags = 0.84
    same_make = 0.32
    part_tags = 0.37
    same_part_tags = -0.02
    same_size = 0.72
    larger = -1.57
    smaller = 0.91
    length = 0.07
    had_twins = 0.24
    more_twins = 0.83
    fewer_twins = -2.63
    same_twin = -0.51


class NewTextWeights:
    """For a box that holds little or none of it, as a teaser does a day later."""

    bias = -3.76
    held = -1.14
    held_all = 0.0
    held_many = -0.62
    copies_lost = -4.12
    no_copy_lost = -0.7
    aligned = 1.11
    aligned_elsewhere = -1.07
    own = 2.24
    own_telling = 2.9
    own_all_that_is_left = 2.25
    own_elsewhere = -1.13
    own_telling_elsewhere = -0.15
    forms = -4.68
    same_start = 2.57
    same_end = -0.19
    foreign = -2.63
    foreign_any = -0.8
    edge = 0.97
    other_edge = -1.59
    near = 0.27
    expected_edge = 2.35
    expected_edges = 1.3
    in_gap = 1.02
    fills_gap = 1.18
    same_path = -0.64
    names_around = -1.08
    unique_name = 4.63
    unique_name_elsewhere = -0.19
    numbered_name = 2.14
    names = 0.6
    lacks_names = -1.75
    lost_unique_name = 0.3
    other_names = 0.14
    lacks_part_classes = -1.24
    same_tags = 2.43
    same_make = 1.18
    part_tags = 2.91
    same_part_tags = 0.54
    same_size = -1.36
    larger = -1.68
    smaller = -1.68
    length = 1.97
    had_twins = 0.47
    more_twins = -0.36
    fewer_twins = -3.06
    same_twin = 0.09
