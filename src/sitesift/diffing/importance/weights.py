"""What each trait of an edit adds to its weight. Not fitted, but chosen by reading real headlines."""


class EditWeights:
    # Words that came or went, and that no other change moved here or away.
    size = 3.0
    full_size = 12  # Words. More add nothing.
    removal = 0.5  # The share of its weight that removed text keeps.
    replaced = 0.3  # The same, if other text took its place.
    min_novelty = 0.35  # With a smaller share of new pairs of words, a sentence was only reworded.
    min_clause = 4  # Words. Less is a label, whatever it says.

    # What the edited words say. Any of these makes a change major.
    prohibition = 5.0
    obligation = 3.0
    permission = 2.0
    negation = 5.0  # "not" came or went, and little else.
    max_denial = 6  # Words that differ, in such an edit.
    period = 2.5  # Of time, or a price or a percentage, in new text.
    new_value = 7.5  # One of those took the place of another.
    new_date = 6.0  # In a statement, and not in a stamp.
    date_of_effect = 2.0  # It changes with every revision, whose new clauses say more.

    # These only rank.
    stake = 1.0  # For each word such as "refund" or "arbitration", up to `max_stakes`.
    max_stakes = 2
    opening = 1.5  # A first sentence can be understood alone, where a later one says "this".
    in_clause = 1.0  # The edit is in a sentence that forbids or obliges.
    figure = 2.5  # Any other number took the place of one.
    move = 3.0  # To another section.
    title = 0.5  # The share that a title or a lead-in keeps: the text under it says more.
    link = 0.6  # The share that a block keeps if it is all one link.
    hidden = 0.5  # The share that folded-away text keeps.
    capitals = 0.7  # The share that a sentence in capitals keeps, which is a stock disclaimer.
