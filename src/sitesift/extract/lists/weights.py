"""The weights of reading lists. `training/fit_lists.py` fits two tables, and `fit_items.py` the last.

The two were fitted on the development split of WCXB (Murrough Foley, 2026, CC BY 4.0), whose main content was
drafted by a model and reviewed by people, and on 37 sites' list pages, most of them model-labelled.
"""


class RankingWeights:
    """What makes a series the likeliest list of its page. A share is of the items that were sampled."""

    count = 1.42  # Log of the number of items.
    pair = -1.0  # There are only two.
    groups = -0.21  # Log of the number of containers.
    equal_groups = -0.2  # Each container holds as many, as with the parts of a card.
    siblings = 0.28  # An item is several siblings.
    paragraphs = -1.05
    headed = 0.63  # An item begins with a heading.
    articles = 0.68
    table = -0.22  # The items are rows under headers.
    named = 0.34  # Their class says item, card, result or the like.
    before_title = -0.01  # They end before the page's heading.
    other_items = -0.7  # Their heading says related, popular or the like.
    holds_title = -0.25
    holds_list = -1.61  # The share of their text that is in the items of other lists.
    in_items = -1.04  # They are a few parts of each item of another series.
    aside = -0.46
    carousel = -0.49
    hidden = -0.96
    menu = -0.66
    comments = -0.61
    form = 0.03  # They are in a group of controls, or are named as filters.
    in_main = 0.82
    in_article = 0.44
    text = 0.79  # Log of the length of the text that an item shares with no other.
    long = 1.22  # Log of how far an item's length is past that of prose.
    uneven = -0.13  # Log of the ratio of a long item to a short one.
    prices = 0.83  # The share with a price.
    dates = 0.23  # The share with a date.
    parts = 1.89  # Log of the number of kinds of element that most items have.
    regular = 1.28  # How far two items have the same kinds of element.
    links = 0.9  # The share with a link of their own.
    profiles = 0.53  # The share with a link to a user's page.
    posts = 0.68  # Most have such a link and a date.
    many_links = -0.29  # Log of the number of further such links.
    headings = 0.31  # The share with a heading.
    headlines = 0.63  # The share with just one, which is a link.
    many_headings = -0.39  # Log of the number of further headings.
    images = 0.93  # The share with an image.
    choices = -0.8  # The share with a check box or a radio button.


class MainListWeights:
    """Whether a page's best list is what the page is for. It is if the sum is positive."""

    bias = -2.19
    rank = 0.15  # The list's score by `RankingWeights`.
    count = 0.84  # Log of the number of items.
    share = -0.69  # Its share of the page's text outside the frame.
    linked_share = 1.41  # That, times the share of the items with a link of their own.
    counted = 1.56  # Just before it, the page says "120 results" or "1-20 of 120".
    prose_before = -0.84  # Log of the length of the long texts before it,
    prose_after = -0.18  # and of those after it.
    text_before = -0.18  # Log of the length of the text between the page's heading and the list.
    links = 0.25  # As in `RankingWeights`,
    profiles = 3.65
    prices = 1.78
    dates = 1.4
    images = 0.79
    table = 1.11
    long = -1.62
    in_article = -0.61
    headed = -1.0
    parts = 0.52
    paragraphs = -2.54
    regular = 0.1
    carousel = -0.41
    named = 0.84
    headlines = -0.16
    many_links = 0.22
    many_headings = -1.69
    before_title = -0.5
    posts = 1.73
    code = -0.89  # Log of the number of blocks of code on the page.
    price_before = -1.76  # A price stands between the page's heading and the list.
    one_offer = -1.45  # The page has controls to buy with, but too few for the items.
    apart = -1.38  # It is in a sidebar, a carousel or the like.
    other_items = -1.47  # Its heading says related, popular or the like.
    paged = 1.27  # The page has links to further pages, or a choice of order.
    index_address = 0.88  # Its address or its heading says category, search, list or the like.
    slug = -0.78  # Log of the number of words at the end of its address.
    title_length = -1.53  # Log of the length of its heading.
    index_class = 0.55  # The body's classes say archive, category or the like,
    single_class = -0.31  # or that it is a single post.
    says_article = -1.49  # The page's metadata says that it is an article,
    says_product = -1.95  # or a product,
    says_thread = 2.12  # or a discussion,
    says_list = 1.29  # or a list.


class ItemWeights:
    """Which nodes are items of a list, and which of an item's values is its title."""

    max_aside_share = 0.35  # What holds more of the text is content, even if its class says otherwise.
    max_hidden_share = 0.7  # What hides more is streamed content, which a script will show.
    min_further_list = 7.0  # The score by `RankingWeights` that a list needs to be shown after the first.
    min_further_regularity = 0.65  # It also needs items this alike, which the sections of a page are not.
    min_grouping_share = 0.75  # Items with more of their text in other lists are those lists' groups.
    max_halves_likeness = 0.4  # Two siblings with fewer kinds of element in common are halves of one item.
    min_steady_runs = 0.7  # The share of items of several siblings that must be about as long as the median.
    min_sibling_likeness = 0.5  # The share of the items' usual parts that an odd sibling must have,
    min_cousin_likeness = 0.6  # and that a node of their class in another container must.
    min_twin_likeness = 0.75  # With this share, a node needs no link or image like theirs.
    min_copy_share = 0.8  # A group with this share of its items in earlier groups is a copy.
    min_stories = 6  # With so many headlines, a page whose best list is not of stories is a front page.
    min_heading_words = 3  # A linked heading with fewer words names a section,
    min_headline_words = 5  # and a link without a heading needs this many to be a headline.
    min_form_share = 0.2  # A story's address is like those of this share of the items.
    min_column_share = 0.1  # A value in fewer of the items is an ornament.
    max_badge_share = 0.85  # A word that more of the items say is part of the template.
    min_role_share = 0.3  # With a price or a date in fewer, the list has none.
    merge_classes = 2.0  # Two columns that no item has both of: the share of their classes' words in common,
    merge_length = 1.0  # the ratio of their lengths,
    merge_kind = 1.0  # whether both are dates, prices or sentences,
    merge_tag = 0.3  # whether their tags are the same,
    merge_heading = -1.0  # and whether only one is in a heading.
    min_merge = 1.4  # With a higher sum, they are one column.
    min_body_length = 40  # A text this long may be free text,
    min_body_share = 0.4  # if this share of the items have their longest in one kind of element.
    min_headline_variety = 0.7  # Headings of which fewer differ repeat the subject of a thread.
    min_headline_length = 25  # A title this long needs no other part of its line, unless it is a product's.
    title_heading = 2.0  # The value is in a heading.
    title_lesser_heading = -0.8  # The item has a heading of higher rank.
    title_named = 1.5  # Its class says title, name or headline.
    title_labelled = 3.0  # Its label or its header says so.
    title_copy = -2.5  # It repeats a heading of the item.
    title_misnamed = -2.5  # Its class says kicker, brand, author or the like.
    title_linked = 1.5  # It is in a link,
    title_main_link = 1.0  # and that is the item's commonest.
    title_varied = 3.0  # The share of its column's values that differ.
    title_filled = 2.0  # The share of the items that have its column.
    title_length = 0.9  # Log of its column's usual length, up to that of a headline.
    title_long = -1.5  # Its column is of sentences.
    title_position = -0.6  # Log of the number of values before it.
    title_figure = -5.0  # Its column is of numbers, prices or dates.
    title_echoed = 1.0  # An image's description says the same.
    min_title = 4.0  # With a lower sum, an item has no title.


class FollowingWeights:
    """Which list a watch keeps to, and which of its items it has seen. These are not fitted."""

    min_distinct_links = 0.75  # Where fewer of the items have a link of their own, links identify none.
    min_relinked_share = 0.5  # With this share of known titles under new links, the site has changed those.
    min_regularity = 0.5  # On a page with no main list, items that are less alike are unlike boxes.
    max_links = 1.5  # So is a main list of unlike items whose `many_links` is higher.
    max_card = 0.4  # A box with a heading is a section, if its `long` is higher: over 200 characters.
    dated = 3.0  # Of the others, one with dates is the likeliest to get new items.
    main = 0.5  # A list is the one that was followed: if both are their page's main list,
    heading = 0.5  # if it has the same heading,
    path = 0.25  # if its items have the same place in the markup,
    classes = 0.5  # if they and their container have the same classes,
    known = 2.0  # and by the share of its items that are known.
    min_likeness = 0.5  # With a lower sum, no list is that one.
    sure_likeness = 1.0  # With this sum, a main list is that one, and no other is looked at.
