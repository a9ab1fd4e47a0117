"""The weights with which a wrapper of fields finds its values."""


class MatchWeights:
    """`training/fit_fields.py` fits them, on pages as they are, redesigned, and with values taken out.

    They were set on the sites that docs/accuracy.md credits.
    """

    # How alike two texts are (shapes.py).
    form_share = 0.6  # Their form counts this much, and their length the rest.
    length_exponent = 0.5

    # Finding an example on its page (search.py, fields/learning.py).
    long_text = 40  # A text of this many characters may have a slip in the copy,
    nearly_the_same = 92  # and need only be this close, in percent.
    min_in_an_address = 4  # Anything shorter is part of some link by chance.
    nearly_all = 0.9  # Of a list's values: one slip in a long example does not make a reading wrong.
    misspelled_odds = 3.0  # An occurrence that is spelled otherwise must be this many times as likely.
    max_unlike_values = 6  # More than this are a list, however they differ.
    amid_prose = 30  # With more characters around it, an item is a mention in prose.
    context_slack = 3  # An item may have so many more characters around it than the first.
    list_reach = 20  # Items in other markup may stand so many more text runs from a list than it is long.

    # The prior of an occurrence is a product of these (fields/priors.py).
    in_data = 0.9
    in_data_array = 0.3
    in_attribute = 0.4
    in_h1 = 2.0
    labelled = 1.5
    max_inner_label_repeats = 3  # Pages say some things again, in a summary or for small screens.
    labelled_as_field = 2.5  # Its label is the field's name.
    named_as_field = 2.0  # Its markup has the stem of that name,
    stem_length = 6  # of so many letters.
    aside = 0.5  # Or struck out.
    far_down = 0.3  # What is taken off at the end of the page.
    one_of_many = 0.3  # The exponent of the number of elements that are built like it.
    link_in_prose = 0.4
    beside_sign = 0.9
    beside_phrase = 0.6  # A sign parts it from a few words,
    beside_sentence = 0.3  # or from many.
    beside_unit = 0.6
    within_phrase = 0.35  # No sign parts it from a few words,
    within_sentence = 0.1  # or from many.
    unit_length = 5  # Such as "miles".
    sentence_length = 60

    # The weight of each signal that two places correspond (fields/signals.py).
    aligned = 1.5
    label = 3.0
    shape = 2.0
    names = 3.0
    landmark_before = 1.5
    path = 2.5
    landmark_after = 1.0
    position = 0.7
    near_levels = 3  # A node and those around it, this many in all, say what a text is.

    # The strength of a signal, where it neither agrees (1) nor disagrees (-1) in full.
    same_gap = 0.4  # Alignment puts them between the same texts of the template.
    same_label = 85  # In percent: "Author" and "Authors".
    label_reworded = 0.7
    label_apart = 0.5  # Something stands between the label and the value.
    label_missing = -0.3
    unexpected_label = -0.3
    min_shared_records = 0.33  # With this share of the same names, rows are matched by name.
    name_decay = 0.6  # The names of each named node further out count this much less.
    name_sharing = 0.5  # The exponent by which the names of one node share its weight.
    name_rarity = 0.5  # The exponent of the number of nodes that have a name.
    foreign_name = 0.5  # A name that the example page has elsewhere.
    only_foreign_names = -0.3
    landmark_reach = 4  # In text runs.
    landmark_moved = 0.5
    same_route = 0.9  # The paths differ only in wrapper `div`s.
    path_exponent = 2.0
    same_tag = 0.8
    other_tag = 0.5
    position_decay = 0.2  # For each level further out.
    other_kind = 0.5  # A factor on the whole agreement, for a label or a struck-out price.

    # Choosing a place by its agreement (fields/locating.py, fields/prices.py).
    perfect = 0.95  # The search stops.
    sure = 0.85  # A wider search is not worth its time, nor one for signs that the value is gone.
    min_agreement = 0.3
    alike = 0.7  # If the aligned text is less like the example, its neighbours are tried too.
    rival_margin = 0.05  # A place that agrees this much better with another of the example page is that one.
    max_reduction = 0.75  # A far smaller amount beside a price is postage or an instalment, and no sale.
    max_sale_pair_size = 8  # The text runs of an element that holds an old and a new price.
    max_replaced = 12  # Likewise of a changed stretch in which a price is looked for.

    # Cutting a value out of its text (fields/extents.py, fields/lists.py, fields/marks.py).
    whole_node = 0.15  # A part of a node must beat the whole by this, unless the value is a figure.
    no_lead = 0.3  # The fit where the page lacks the words before the example,
    other_word = 0.3  # where they end in another word,
    other_sign = 0.8  # and where they end in another sign or number.
    other_ending = 0.3  # Where they end alike, this is taken off if little more is the same,
    ending_length = 6  # which is up to so many characters,
    other_lead = 0.3  # and this if their form differs.
    misfit = 0.6  # The share of its confidence that a value loses if it does not fit at all.
    min_sibling_likeness = 0.4  # Of further values beside a lone example.

    # Telling that a value is gone (fields/absence.py, fields/locating.py, fields/marks.py).
    neighbour_reach = 4  # So many text runs on each side are tried as its surroundings.
    max_added_in_place = 3  # With more new text runs between those, the page is built otherwise.
    moved_up_margin = 0.1  # A place that agrees nearly as well with a neighbour is that neighbour.
    unlike = 0.45  # A value that is less like the example
    min_confidence_if_unlike = 0.6  # needs this confidence.
    min_shown_share = 0.2  # Beside its data, a shown mark that weighs less is a passing mention.
    min_first_share = 0.5  # Beside the heaviest shown mark, one that weighs this much may be the first.

    # Voting (fields/voting.py).
    min_confidence = 0.4
    certain = 0.85  # With this confidence from one example page, the others are not asked.
    mark_exponent = 3.0  # A vote counts by this power of its confidence: one close match beats several loose.
    page_exponent = 6.0
    absent = 0.15  # The vote for null of a mark that finds nothing.
    absent_from_data = 0.05  # Sites leave values out of their data for many reasons.
    unchanged = 0.6  # A value that equals the example may be template text that matched it by chance.
    same_page = 0.8  # Each further mark of a page counts less,
    same_kind = 0.25  # and far less if it is built like one before it.
    min_voter_share = 0.08
    wrong_trial = 6.0  # A wrong value in a trial counts as so many doubtful ones.
    record_exponent = 1.5
    assumed_right = 2.0  # The trials that an example page is credited with at the start.
    decoy_trust = 0.9  # A decoy must be the closer match, and not merely as close.
    single_item_trust = 0.3  # An example with one value does not show the markup of a list.
    decisive_lead = 2.0  # With this many times the votes that remain, they are not asked.
    min_longer_share = 0.2  # A list that goes on from the winning value needs this share of its votes.
    dissent = 0.5  # The share of its confidence that a value loses if all votes went elsewhere.

    # Telling a page of another template (fields/wrapper.py). Pages of one template overlapped by 0.55 or
    # more in 98% of cases, and those with a login form in place of their content by at most 0.35.
    clear = 0.6  # A value with this confidence is evidence of the template, and is not checked for a sale.
    min_overlap = 0.45
    min_overlap_with_evidence = 0.2
    signature_size = 15  # A signature covers the innermost node around each value with so many text runs.
    other_classes = 0.5  # The overlap of an element that has the same path and other classes,
    other_divs = 0.25  # and of one whose path differs in its `div`s.
