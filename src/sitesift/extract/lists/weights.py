"""The weights of reading lists. `training/fit_lists.py` fits them."""


class RankingWeights:
    """What makes a series the likeliest list of its page. A share is of the items that were sampled."""

    count = 1.0  # Log of the number of items.
    pair = -0.5  # There are only two.
    groups = -0.2  # Log of the number of containers.
    equal_groups = -0.5  # Each container holds as many, as with the parts of a card.
    siblings = 0.0  # An item is several siblings.
    paragraphs = -1.5
    headed = 0.0  # An item begins with a heading.
    articles = 0.5
    table = 1.5  # The items are rows under headers.
    named = 0.5  # Their class says item, card, result or the like.
    before_title = -1.0  # They end before the page's heading.
    holds_title = -1.5
    holds_list = -1.5  # The share of their text that is in the items of another series.
    aside = -2.5
    carousel = -1.5
    hidden = -2.0
    menu = -2.0
    comments = -1.0
    form = -1.0  # They are in a group of controls, or are named as filters.
    in_main = 0.5
    in_article = 0.0
    text = 0.8  # Log of the length of the text that an item shares with no other.
    long = -0.5  # Log of how far an item's length is past that of prose.
    uneven = -0.4  # Log of the ratio of a long item to a short one.
    prices = 1.0  # The share with a price.
    dates = 0.7  # The share with a date.
    parts = 1.0  # Log of the number of kinds of element that most items have.
    regular = 1.5  # How far two items have the same kinds of element.
    links = 1.5  # The share with a link of their own.
    many_links = -0.4  # Log of the number of further such links.
    headings = 0.5  # The share with a heading.
    many_headings = -0.8  # Log of the number of further headings.
    images = 0.7  # The share with an image.
    choices = -0.5  # The share with a check box or a radio button.


class MainListWeights:
    """Whether a page's best list is what the page is for. It is if the sum is positive."""

    bias = -6.0
    rank = 0.4  # The list's score by `RankingWeights`.
    count = 0.3  # Log of the number of items.
    share = 3.0  # Its share of the page's text outside the frame.
    prose = -0.3  # Log of the length of the long texts outside it.
    text_before = -0.1  # Log of the length of the text between the page's heading and the list.
    links = 1.0  # As in `RankingWeights`,
    prices = 0.0
    dates = 0.0
    images = 0.0
    table = 0.0
    long = 0.0
    in_article = 0.0
    apart = -1.0  # It is in a sidebar, a carousel or the like.
    other_items = -2.0  # Its heading says related, popular or the like.
    paged = 1.0  # The page has links to further pages, or a choice of order.
    says_article = -0.5  # The page's metadata says that it is an article,
    says_product = -2.0  # or a product,
    says_list = 1.0  # or a list.


class ItemWeights:
    """Which nodes are items of a list, and which of an item's values is its title."""

    min_steady_runs = 0.7  # The share of items of several siblings that must be about as long as the median.
    min_sibling_likeness = 0.5  # The share of the items' usual parts that an odd sibling must have,
    min_cousin_likeness = 0.6  # and that a node of their class in another container must.
    min_column_share = 0.1  # A value in fewer of the items is an ornament.
    min_role_share = 0.3  # With a price or a date in fewer, the list has none.
    title_heading = 2.0  # The value is in a heading.
    title_named = 1.5  # Its class says title, name or headline.
    title_misnamed = -2.5  # Its class says kicker, brand, author or the like.
    title_linked = 1.5  # It is in a link,
    title_main_link = 1.0  # and that is the item's commonest.
    title_varied = 3.0  # The share of its column's values that differ.
    title_filled = 2.0  # The share of the items that have its column.
    title_length = 0.6  # Log of its column's usual length, up to that of a headline.
    title_long = -1.5  # Its column is of sentences.
    title_position = -0.6  # Log of the number of values before it.
    title_figure = -5.0  # Its column is of numbers, prices or dates.
    title_echoed = 1.0  # An image's description says the same.
    min_title = 3.5  # With a lower sum, an item has no title.
