"""Where the model's chances are cut. `training/fit_content.py` fits `main`, `bulk` and `like_cards`."""


class ContentWeights:
    main = 0.4  # A block that is likelier than this to be main content is kept.
    sure = 0.7  # Above this it is kept even in a menu, or though the site's other pages have it.
    text = 0.5  # The page's text is where the blocks above this are.
    text_share = 0.9  # The text's box is the innermost that holds this share of them.
    likely = 0.2  # If the blocks above this, less the links,
    pure = 0.8  # are this share of the box, it is a document.
    in_document = 0.05  # A document keeps its lines down to this chance.
    in_container = 0.08  # After the text, `main` keeps its lines down to this chance,
    rest = 400  # if they come to fewer bytes than this.
    long_text = 6000  # Bytes.
    bulk = 1.0  # Like lines that come to this many times all that is kept are kept too,
    in_bulk = 0.1  # down to this chance.
    like_cards = 0.6  # If this share of a list's cards is kept, the rest follow.
    in_card = 0.05  # Such cards keep their lines down to this chance.
    fact = 0.01  # A date, a price or a stock state by the title is kept down to this chance.
    text_size = 300  # A page is small if it has fewer bytes of such text than this,
    prose = 1200  # and fewer bytes of prose than this.
