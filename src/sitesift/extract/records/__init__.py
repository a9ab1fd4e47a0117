"""Lists of records: learn one from a few of its records or from none, and read it on other pages.

A `RecordPattern` finds the records, `slots_of` aligns them with each other, `match_columns` recognises
the slots, and a `ValueRule` reads a value out of each.
"""
