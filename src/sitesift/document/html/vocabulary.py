"""Which elements and attributes play which part."""

import re


def names_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = names_in("h1 h2 h3 h4 h5 h6")
VOID = names_in(
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr"
)
# These begin and end a block of text.
BLOCKS = HEADINGS | names_in(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset"
    " figcaption figure footer form head header hgroup hr html legend li listing main marquee menu nav ol"
    " optgroup option p pre search section select summary table tbody tfoot thead title tr ul"
)
# Text flows through these without a break.
INLINE = names_in(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q s samp small span"
    " strike strong sub sup time tspan tt u var wbr"
)
# These never show text in the page's body.
UNSEEN = names_in("head iframe noembed noframes script style title")
# These may hold text of their own: a drawing, a fallback for scripts, or a shadow root.
SUBDOCUMENTS = names_in("noscript svg template")
STRUCK = names_in("del s strike")
CONTROLS = names_in("input meter optgroup option progress textarea")
CELLS = names_in("td th")
# Their text never runs on into the text beside them.
SPACE_SEPARATED = names_in("br button desc input label meter output progress rt text textarea")
FORMATTING = names_in(
    "b basefont big blink center em font i mark nobr s small span strike strong sub sup tt u",
)
EMPHASIS = names_in("b em i strong")
DRAWING = names_in(
    "circle clipPath defs ellipse filter g line linearGradient mask path pattern polygon polyline"
    " radialGradient rect stop symbol tspan use"
)
EMBEDS = names_in("applet embed iframe frame object param")
# A parser supplies these where they are left out, or they draw nothing.
IMPLIED = names_in("colgroup tbody wbr noembed noframes")
ELEMENTS = BLOCKS.union(VOID, CELLS, SPACE_SEPARATED, FORMATTING, EMBEDS) | names_in(
    "a abbr audio canvas cite code del ins noscript picture q script style svg template time video"
)

STRUCTURAL_ATTRIBUTES = names_in("colspan rowspan title")
COSMETIC_ATTRIBUTES = names_in(
    "align alink background bgcolor border bordercolor cellpadding cellspacing class clear color cols"
    " d dir face fill frameborder height hspace link media noshade nowrap open points rows size srcset"
    " stroke style text valign vlink vspace width"
)
BEHAVIORAL_ATTRIBUTES = names_in("action formaction formmethod enctype")
HANDLER_PREFIXES = ("on", "@", "v-on:", "x-on:", "hx-")
# A class that says where an element stands among its like, and so passes from one to another.
POSITION_CLASS = re.compile(r"(?:odd|even|alt|alternate|first|last|active)$", re.IGNORECASE)
