"""The weights and thresholds of the product reader. `training/fit_products.py` fits them."""

from typing import TypeAlias

Features: TypeAlias = dict[str, float]  # Each under the name of its weight.


class ProductWeights:
    """Distances and sizes are in text runs, and count by their logarithm: each doubling adds the weight."""

    # A stated name against the page's titles and main headings, from 0 to 1.
    min_likeness_to_resemble = 0.15  # Below this, it may be a suggested product's.
    min_likeness_to_match = 0.6  # From here on, an object in a script is the page's product.
    min_likeness_of_heading = 0.5  # Below this, other texts may be the name too.

    # Which text is the name.
    name_likeness = 3.0
    name_in_h1 = 1.5
    name_in_subheading = 0.7
    name_in_navigation = -1.5
    name_hidden = -1.0
    name_before_price = 0.8
    name_before_button = 0.8
    name_after_button = -0.8  # As the headings of reviews and of suggestions are.
    name_named = 1.0  # By a class.

    # Which amount is the price.
    price_distance = -0.875  # From the name.
    price_branch_size = -0.15  # Of the smallest element that holds it and the name.
    price_after_headings = -1.4  # Headings between the name and it.
    price_near_button = 0.4  # Each halving of its distance from the buy button.
    price_named = 1.6  # By a class or a label.
    price_named_current = 1.2
    price_named_regular = -0.8
    price_named_list = -2.5
    price_named_other = -4.0  # As a saving, postage or a price per unit.
    price_in_sentence = -2.0
    price_in_link = -2.0
    price_in_choice = -1.5
    price_in_chosen = 1.0
    price_in_card = -2.0
    price_in_buy_box = -2.0  # It and the buy button precede the name, so distances are from the button.
    price_on_button = 1.0  # The one that buys.
    price_without_tax = -1.5
    price_with_terms = -1.5  # It has words of its own, and a higher amount beside it has none.
    price_bare = -1.5  # It has no currency.
    price_beside_list_price = 1.2
    price_beside_lower = -1.2
    price_beside_far_higher = -1.5  # As a unit price, an instalment or a bonus is.
    price_converted = -1.5  # It follows an amount in another currency.
    price_stated = 4.0  # The page's data has it too.
    min_price = -2.0
    min_price_in_shop = -4.0  # On a page with a cart or stock words.
    min_price_with_button = -5.5
    min_price_against_data = -1.5
    min_price_unlike_data = 2.5  # It is in a sentence, or the data has many times as much or as little.

    # Each stock state's votes. Words count only if they score above 0.
    stock_words = 4.0
    stock_distance = -0.4  # From the price or the name.
    stock_in_sentence = -1.5  # Times the share of other words.
    stock_named = 0.7  # By a class.
    stock_in_button = 0.7
    stock_in_link = -1.5
    stock_of_choice = -5.0  # It is about one size or colour.
    stock_of_branch = -2.0
    stock_as_condition = -1.0  # "Tell me when it is back" is often there and hidden.
    stock_in_name = -3.0
    stock_stated = 2.4
    stock_button_enabled = 2.0
    stock_button_disabled = 1.0

    # Which code is the SKU.
    sku_stated = 2.0
    sku_of_variant = 1.9
    sku_stated_id = 1.2
    sku_stated_model = 0.6
    sku_stated_and_shown = 1.0
    sku_labelled_sku = 2.6
    sku_labelled_model = 0.7
    sku_labelled_later = -0.5  # Another code with such a label is nearer to the name.
    sku_one_of_many = -1.8  # Several codes have such a label, as the parts of a set do.
    sku_named = 1.62  # By a class.
    sku_page_id = 1.1  # It is in the page's address, and in its text or its forms.
    sku_in_url = 0.3
    min_sku = 1.0

    # Whether the page is about one product: it is if these add up to more than 0.
    page_bias = -2.4
    page_states_price = 3.3
    page_states_goods = 1.0
    page_states_range = -1.5
    page_typed_product = 2.0
    page_typed_article = -2.0
    page_typed_list = -2.0
    page_at_root = -2.5
    page_product_path = 1.0
    page_list_path = -1.5
    page_id_in_address = 0.8
    page_price_shown = 2.2
    page_price_score = 0.4
    page_price_agrees = 1.0
    page_on_sale = 1.4
    page_cart = 0.8
    page_quantity_field = 0.8
    page_buy_button = 1.5
    page_stock_words = 1.0
    page_code_shown = 1.5
    page_other_prices = -0.4  # Each doubling of the other amounts around the name, as in a table of plans.
    page_cards_first = -0.9  # The first price after the name is in a card that links to another page.
    page_name_in_list = -1.5  # The name is no main heading, and seems to be that of one card of many.
    page_price_in_script = 3.2


def weigh(features: Features) -> float:
    weights: dict[str, float] = vars(ProductWeights)  # type: ignore[assignment]
    return sum(weights[name] * value for name, value in features.items())
