"""The weights of learning fields with no examples."""


class ColumnThresholds:
    """Which columns are found with no examples. `training/fit_columns.py --thresholds` fits them."""

    # Finding columns.
    max_levels_apart = 7  # Like elements that are further apart in the tree are not one list.
    max_in_a_tuple = 8  # Up to this many like elements may be separate fields, and not a list.
    min_labelled_in_table = 0.1  # With this share of labelled items, each is a candidate too.
    max_labelled_in_list = 0.25  # With this share, they are a table and no list.
    max_label_repeats = 3  # A label or a heading that a page has more often belongs to an item of a list.
    min_cell_confidence = 0.55  # A less certain value is left out of its column.
    min_stored_confidence = 0.8  # A less certain one is not stored as an example.
    min_resemblance = 0.3  # Of two pages of one template.
    min_pages_split_alike = 0.8  # The share of a column's values that must have the same number of parts.

    # Choosing the title. These add to how far a column agrees with the `title` element, which is up to 1.
    title_in_h1 = 1.0
    title_in_subheading = 0.2
    title_opening = 0.3  # That element begins with it.
    title_shown = 0.15  # It is in the page's body.
    title_key = 0.4  # Its key is `name`, `title` or `headline`.
    title_part = 0.1  # It is a part of the `title` element, which may go on to name the site.
    title_unconfirmed = 0.45  # A factor where only that element, or a `meta`, says it.
    title_cut = 0.6  # A factor for a part of any other text.
    min_title_score = 0.4
    min_title_core = 0.4  # The share of a title that must remain when a note is left off.

    # Measuring the features that `ColumnFactors` weighs.
    near = 25  # So many text runs are one unit of distance from the title.
    min_stock_words = 3  # Fewer words that all pages have make no stock phrase.
    long = 160  # A value of more characters may hold a short one by chance.
    min_shared_items = 0.67  # Two lists that share more of their items are copies.
    min_overlap = 0.7  # The share of a column's words that another must have, to hold it.


class ColumnFactors:
    """A column's score is the product of the factors that apply to it. `training/fit_columns.py` fits them.

    They were set on the sites that docs/accuracy.md credits.
    """

    # Where it stands:
    prior = 1.7  # For each doubling of its place's prior.
    data = 0.9  # In JSON-LD or a `meta` element.
    nested = 0.7  # For each level below the keys of the thing that the data describes.
    of_another_thing = 0.35  # In the data of a breadcrumb, a review or the like.
    title_element = 0.4
    labelled = 1.3
    under_heading = 1.2
    in_title = 1.3  # The `title` element mentions it.
    in_h1 = 0.6  # A piece of the main heading, which the prior counts in full.
    subheading = 0.8
    in_frame = 0.6  # In a menu, or among links to other pages.
    hidden = 0.5
    run_together = 0.4  # Its words touch, so it is two values.
    far = 0.8  # For each doubling of its distance from the title.

    # How it fared on the pages:
    missing = 0.45  # For each halving of the share of pages that have it.
    unsure = 0.5  # For each halving of its confidence.
    duplicated = 1.25  # For each doubling of the number of places that say it.

    # What its values are:
    price = 2.0
    offer_price = 2.5  # It is the price that `--price` finds.
    rating = 1.2
    date = 1.1
    contact = 2.5  # A telephone number, an e-mail address or a website.
    link = 0.7
    prose = 0.9
    figure = 1.1  # Short, with digits, and of one form on all pages.
    for_machines = 0.6  # An ISO time or duration, or an id.
    compound = 0.5  # Several values with bars between them.
    broken_off = 0.4  # It starts with a bracket or a sign, or ends in an ellipsis.
    stock_phrase = 0.2  # In full if all its words are the same on every page.
    repetitive = 0.7  # In full if all pages have the same value.
    a_list = 1.3
    list_with_heading = 1.4
    list_of_figures = 0.3
    list_with_repeats = 0.2
    list_unchanged = 0.3
    list_of_rows = 0.3  # Its items have labels, so each is a field of its own.
    list_of_links = 0.7

    # What the page calls it:
    nameless = 0.7
    wanted_name = 1.6  # A word of `field.wanted` in the lexicon,
    plain_name = 1.25  # and no other word.
    wanted_other_name = 1.25  # Only a second name has one.
    minor_name = 0.5  # A word of `field.minor`.

    # How it was cut from a longer value:
    amount = 0.2  # The number of a price.
    quantity = 0.5  # The number before a unit.
    between_bars = 1.3
    between_dashes = 0.7
    between_words = 0.5
    between_commas = 0.6

    # For the column before it that it repeats most:
    copy = 0.2  # Each holds the other.
    named_copy = 0.6  # Likewise, but it has a name of its own.
    fragment = 0.4  # The other holds it, and it has no name of its own.
    composite = 0.15  # It holds the other. In full if it adds nothing.

    # For each column before it that is of its sort:
    same_name = 0.6
    same_type = 0.55
    another_list = 0.95
    after_its_price = 16.0  # The number of a price is wanted only beside that price,
    another_amount = 0.1  # and only once.
