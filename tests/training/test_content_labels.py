from training.content_labels import labels

KNOWN = "Fees\nYou pay the fee within thirty days of the invoice.\nRefunds\nWe refund any month not used."


def test_a_heading_is_told_from_its_twin_in_a_menu_by_the_text_beside_it():
    blocks = [
        "Home",
        "Refunds",
        "Sign in",
        "Shop",
        "Help",
        *KNOWN.splitlines(),
        "All rights are reserved by the club.",
    ]
    assert labels(blocks, KNOWN) == [False] * 5 + [True] * 4 + [False]


def test_a_block_with_no_words_has_no_label():
    assert labels(["***"], KNOWN) == [None]
