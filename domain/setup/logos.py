"""Checking a logo, and redrawing it so that any PDF can hold it."""

import base64
import hashlib
import io

from PIL import Image, ImageOps

from db.model.codes import Reason
from db.setup.logos import Logo
from domain import limits
from domain.errors import invalid, refusal

_STORED_PIXELS = 720, 240  # 300 to the inch, where it is printed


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
            png = _redrawn(image)
    except Image.DecompressionBombError as error:
        message = f"The limit is {limits.LOGO_PIXELS:,} pixels in a logo, and this has far more."
        raise refusal(Reason.LIMIT_EXCEEDED, message, *path) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise invalid("logo is not a PNG or JPEG image, or it is damaged.", *path) from error
    return Logo(hashlib.sha256(png).hexdigest()[:32], png)


def _redrawn(image: Image.Image) -> bytes:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Converting would clip these 16 bits of grey.
        image = image.point(lambda grey: grey / 257)
    image = image.convert("RGBA")
    image.thumbnail(_STORED_PIXELS, Image.Resampling.LANCZOS)
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    output = io.BytesIO()
    paper.save(output, "PNG")
    return output.getvalue()
