"""Checking a logo, and redrawing it so that any PDF can hold it."""

import asyncio
import base64
import hashlib
import io
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from PIL import Image, ImageOps

from db.model.codes import Reason
from db.setup.logos import Logo
from domain.basics import limits
from domain.basics.errors import invalid, refusal

_STORED_PIXELS = 720, 240  # 300 to the inch, where it is printed
_TILE = 128  # pixels of the reduced image

# A small file can hold 64 MB of pixels, so one is read at a time, and always with the same thread's memory.
_READER = ThreadPoolExecutor(1, "logos")


async def read_logo_in_turn(encoded: str, *path: str) -> Logo:
    return await asyncio.get_running_loop().run_in_executor(_READER, read_logo, encoded, *path)


def read_logo(encoded: str, *path: str) -> Logo:
    """Only the pixels are kept. Colour profiles, CMYK and metadata could break PDF/A."""
    try:
        content = base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError as error:
        raise invalid("logo must be the content of a PNG or JPEG file, in base64.", *path) from error
    limits.at_most(limits.LOGO_BYTES, content, "bytes in a logo", *path)
    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as image:
            limits.at_most(limits.LOGO_PIXELS, image.width * image.height, "pixels in a logo", *path)
            limits.at_most(limits.LOGO_SIDE, max(image.size), "pixels along one side of a logo", *path)
            png = _redrawn(image)
    except Image.DecompressionBombError as error:
        message = f"The limit is {limits.LOGO_PIXELS:,} pixels in a logo, and this has far more."
        raise refusal(Reason.LIMIT_EXCEEDED, message, *path) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise invalid("logo is not a PNG or JPEG image, or it is damaged.", *path) from error
    return Logo(hashlib.sha256(png).hexdigest()[:32], png)


def _redrawn(image: Image.Image) -> bytes:
    # It stays at least as large as it is stored, whichever way up it turns out to be.
    small = _reduced(image, max(1, max(image.size) // max(_STORED_PIXELS)))
    small.info["exif"] = image.getexif().tobytes()
    ImageOps.exif_transpose(small, in_place=True)
    small.thumbnail(_STORED_PIXELS, Image.Resampling.LANCZOS)
    output = io.BytesIO()
    small.save(output, "PNG")
    return output.getvalue()


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Tile by tile, since each step would copy the whole image."""
    (width, height), step = image.size, _TILE * factor
    small = Image.new("RGB", (-(-width // factor), -(-height // factor)))
    for left, top in product(range(0, width, step), range(0, height, step)):
        tile = image.crop((left, top, min(left + step, width), min(top + step, height)))
        small.paste(_on_paper(tile).reduce(factor), (left // factor, top // factor))
    return small


def _on_paper(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Converting would clip these 16 bits of grey.
        image = image.point(lambda grey: grey / 257)
    image = image.convert("RGBA")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper
