"""Draw screenshots of a made-up page, with no browser."""

import random
from io import BytesIO

from PIL import Image, ImageDraw

_WORDS = ["kettle", "teapot", "steel", "returns", "within", "days", "of", "the", "order", "warranty", "a"]


def drawing(height=800, *, seed=0, left=40, width=1280):
    """Lines of text, each unlike the others."""
    image, words = Image.new("RGB", (width, height), "white"), random.Random(seed)
    for top in range(12, height - 20, 24):
        line = " ".join(words.choices(_WORDS, k=words.randint(6, 16)))
        ImageDraw.Draw(image).text((left, top), line, fill=words.choice(["black", "blue"]), font_size=16)
    return image


def with_rows(image, top, height, colour="gold"):
    """With a plain bar put in, which pushes the rest down."""
    taller = Image.new("RGB", (image.width, image.height + height), colour)
    taller.paste(image.crop((0, 0, image.width, top)))
    taller.paste(image.crop((0, top, image.width, image.height)), (0, top + height))
    return taller


def with_patch(image, box, colour="teal"):
    patched = image.copy()
    patched.paste(colour, box)
    return patched


def encoded(image, kind="JPEG", quality=70):
    image.save(buffer := BytesIO(), kind, quality=quality)
    return buffer.getvalue()
