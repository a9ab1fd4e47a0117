"""Follow the items of a list from check to check, whether they are a page's, a feed's or a wrapper's.

`values` and `columns` say what a value is good for, `identity` which remembered row a record is, `comparison`
how the list differs from what was remembered, and `news` what of that alerts. `detector` reads the pages.
"""
