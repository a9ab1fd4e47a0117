"""The weights of wrappers of records. `training/fit_records.py` fits them."""


class RecordLearningWeights:
    """What chooses among the ways to read some examples. A wrapper that is stored does not depend on them."""

    # How likely a cut of a text is to hold for other records.
    cut_by_form = 0.5
    cut_by_later_form = -0.1  # It takes another than the first match.
    cut_by_markers = 0.6
    cut_at_words = 0.2
    cut_at_space = -0.3  # For each such edge.
    cut_counted = -0.05  # For each marker that is not its first occurrence.
    cut_optional = -0.02
    cut_trimming = 0.98  # It only trims the edges. No cut at all has 1.
    # What a rule adds to that,
    rule_attribute = -0.15
    rule_own_text = -0.02
    rule_by_position = -0.1
    # and what the slot that it reads does.
    slot_alike = 0.5  # How like the examples its values are.
    slot_filled = 0.25  # The share of the records that it gives a value.
    slot_named = 0.3  # How like the field's name its header or class is.
    slot_hidden = -0.2
    slot_loose_text = -0.06
    slot_cell = 0.05
    slot_whole_cell = 0.2  # It reads all the lines of a table's cell.
    slot_classed = 0.01
    slot_each_classed = 0.02
    slot_depth = 0.01  # For each level, where a rule cuts.
    slot_second_copy = -0.1  # The record says the same before it.
    slot_whole_record = -0.15
    min_name_likeness = 0.75
    max_outlier_likeness = 0.55  # A price and a name are less alike than this, and two names are more.
    outlier_cost = 2  # In records.
    heading_margin = 1.3  # So many times the records make up for a value that stands outside them.
    min_own_heading_share = 0.7  # With a heading for this share of the records, each has its own.
    min_usual_share = 0.9  # A field that this share of the records have is expected of all.
    min_peer_resemblance = 0.5  # Of a node to its cousins, for them to be a series.
    min_trait_share = 0.25
    # With no examples.
    min_text_share = 0.15  # A slot in fewer of the records is an ornament,
    min_address_share = 0.5  # and so is a link or an image in fewer than these.
    min_regular_share = 0.8  # A marked word that this share of a text's records have is a value.


class RecordMatchingWeights:
    """What finds a wrapper's records and values on a page. A change alters what stored wrappers read."""

    # Traits, by which a node is like the records.
    trait_shape = 0.5
    trait_own_class = 2.0  # Any other trait has 1.
    min_own_share = 0.85  # A class that more of the records have marks them.
    min_likeness = 0.5
    min_marked_likeness = 0.75  # For a node with the records' own class, or a row as wide as theirs.
    min_inner_recall = 0.8  # For a node without their classes.
    min_member_recall = 0.6  # For an item of the same list that the pattern passed over.
    max_growth = 6  # A record has at most so many times the text runs of the largest seen,
    max_growth_extra = 20  # and so many more.
    min_detail_rows = 0.8  # Narrower rows that are this common add details to the others.
    # The place of a list.
    place_known_path = 0.75  # The share of the known path that is there. The rest goes to that of the new.
    place_names = 0.4
    place_headers = 0.5
    place_as_wide = 0.3  # A table with other headers in the same place.
    place_other_container = 0.7  # It has moved into or out of a form or a table.
    place_other_side = 0.5  # It has moved into or out of a side bar.
    place_hidden = 0.9
    place_long_list = 0.08  # Times the log of the number of records.
    min_place_fit = 0.3
    min_same_headers = 0.9
    min_repeated_share = 0.6  # A list in a closed tab with this share of the subjects is another view.
    # A heading above the records.
    heading_fit = 0.9
    min_heading_likeness = 0.6
    heading_path_margin = 0.02
    heading_margin = 0.25
    # Aligning the records with each other.
    align_names = 2.0
    align_half_named = -0.4
    align_shape = 0.6
    align_digits = -0.4
    min_inner_overlap = 0.6  # For nodes with different classes.
    min_affinity = 0.3
    min_shared_labels = 0.5  # A caption is believed if this share of them recur,
    min_labelled_share = 0.4  # and this share of the nodes have one.
    # Recognising a column.
    column_path = 2.5
    column_position = 1.5
    column_values = 2.0
    column_half_empty = 0.3  # Stands for the likeness of values where only one of the two has any.
    column_always = 0.5
    column_names = 3.0
    column_header = 4.0
    column_label = 3.0
    column_hidden = 0.2  # A shown slot goes before a hidden copy that stands where the column did.
    min_column_score = 0.5
    min_always_share = 0.9
    min_usual_name_share = 0.6
    min_lasting_names = 0.6  # With fewer of the classes left, the site has renamed them.
    min_header_likeness = 0.8
    header_alike = 0.9
    header_renamed = 0.3
    path_last_tag = 0.5
    path_known = 0.3
    path_new = 0.2
    position_wrapped = 0.9
    position_from_end = 0.7
    position_moved = 0.3
    position_last_step = 0.4
    # A slot that holds the field in the records that are built another way.
    variant_names = 0.45
    variant_path = 0.3
    variant_values = 0.25
    min_variant_score = 0.62
    min_variant_likeness = 0.35  # Of its values.
    max_telling_share = 0.2  # A class on more of the slots tells nothing.
    min_other_column = 0.8  # A slot that matches another known column so well is no variant.
    # Whether the page fits.
    min_fit = 0.6
    few_records_bar = 0.15  # One or two records without headers need so much more.
    landmark_allowance = 0.2
    confident_fit = 0.75
    min_present_share = 0.3
    table_strictness = 0.5  # A table's columns come and go,
    card_strictness = 1.3  # and a card's hardly do.
    unknown_classes = 0.85
    min_empty_headers = 0.8
    min_empty_landmarks = 0.5
    layout_margin = 0.03  # A later layout that fits within this of the best is taken.
