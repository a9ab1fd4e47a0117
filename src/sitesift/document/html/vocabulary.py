"""Which elements and attributes play which part."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = _names("h1 h2 h3 h4 h5 h6")
VOID = _names(
    "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr"
)
# These begin and end a block of text.
BLOCKS = HEADINGS | _names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset"
    " figcaption figure footer form head header hgroup hr html legend li listing main marquee menu nav ol"
    " optgroup option p pre search section select summary table tbody tfoot thead title tr ul"
)
CONTROLS = _names("input meter optgroup option progress")
CELLS = _names("td th")
# Their text never runs on into the text beside them.
SET_APART = _names("br button desc input label meter output progress rt text textarea")
FORMATTING = _names("b basefont big blink center em font i mark nobr s small span strike strong sub sup tt u")
DRAWING = _names(
    "circle clipPath defs ellipse filter g line linearGradient mask path pattern polygon polyline"
    " radialGradient rect stop symbol tspan use"
)
EMBEDS = _names("applet embed iframe frame object param")
# A parser supplies these where they are left out, or they draw nothing.
IMPLIED = _names("colgroup tbody wbr noembed noframes")
ELEMENTS = BLOCKS.union(VOID, CELLS, SET_APART, FORMATTING, EMBEDS) | _names(
    "a abbr audio canvas cite code del ins noscript picture q script style svg template time video"
)

STRUCTURAL_ATTRIBUTES = _names("colspan rowspan title")
COSMETIC_ATTRIBUTES = _names(
    "align alink background bgcolor border bordercolor cellpadding cellspacing class clear color cols"
    " d dir face fill frameborder height hspace link media noshade nowrap open points rows size srcset"
    " stroke style text valign vlink vspace width"
)
BEHAVIORAL_ATTRIBUTES = _names("action formaction formmethod enctype")
HANDLER_PREFIXES = ("on", "@", "v-on:", "x-on:", "hx-")
