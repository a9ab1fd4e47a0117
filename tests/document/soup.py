"""Markup that opens and closes each state of the HTML tokenizer, in any order."""

from hypothesis import strategies as st

NAMES = "script style title textarea xmp iframe noscript template select table svg math desc foreignObject"
PIECES = [
    *(
        '<img alt="',
        "<img alt='",
        "<img alt=",
        "<a ",
        '<a ="',
        '"',
        "'",
        ">",
        "<",
        "</",
        "<!",
        "<?",
        "=",
        " ",
    ),
    *("<!--", "-->", "<![CDATA[", "]]>", "<p>Tea", "<svg/>", "<plaintext>", "<frameset>"),
    *(tag for name in NAMES.split() for tag in (f"<{name}>", f"</{name}>")),
]


def tag_soup(most, pieces=PIECES):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)
