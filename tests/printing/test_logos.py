"""A company's logo, from saving it to the page."""

import base64
import io

import pypdfium2
import pytest
from PIL import ExifTags, Image

from domain.basics import limits
from domain.basics.errors import Refusal
from domain.foundation.setup.logos import read_logo
from tests.documents.steps import refusal
from tests.invoicing.steps import set_company
from tests.printing.steps import print_url
from tests.support.builders import COMPANY, order

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def encoded(colour, mode="RGB", size=(300, 100), file_format="PNG"):
    output = io.BytesIO()
    Image.new(mode, size, colour).save(output, file_format)
    return base64.b64encode(output.getvalue()).decode()


@pytest.mark.parametrize(
    ("given", "size", "colour"),
    [
        (encoded(RED, size=(2000, 2000)), (240, 240), RED),
        (encoded((0, 0, 0, 0), "RGBA"), (300, 100), WHITE),
        (encoded((0, 255, 255, 0), "CMYK", file_format="JPEG"), (300, 100), RED),
        (encoded(257 * 100, "I;16"), (300, 100), (100, 100, 100)),
    ],
    ids=["large", "transparent", "CMYK", "16 bits"],
)
def test_a_logo_is_stored_small_and_as_it_looks_on_paper(given, size, colour):
    stored = Image.open(io.BytesIO(read_logo(given).png))
    assert (stored.mode, stored.size, stored.getpixel((5, 5))) == ("RGB", size, colour)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("logo.png", "in base64"),
        ("é", "in base64"),
        (encoded(RED, file_format="GIF"), "not a PNG or JPEG"),
        (encoded(RED)[:200], "damaged"),
        ("AAAA" * (limits.LOGO_BYTES // 3 + 1), "bytes in a logo"),
        (encoded(0, "1", (5000, 5000)), "pixels in a logo"),
        (encoded(0, "1", (14000, 14000)), "pixels in a logo"),
        (encoded(0, "1", (1, 10_001)), "pixels along one side of a logo"),
    ],
    ids=range(8),
)
def test_what_is_no_logo_is_refused_with_the_cause(given, cause):
    with pytest.raises(Refusal, match=cause):
        read_logo(given)


def test_a_large_photo_is_stored_the_right_way_up():
    photo, turned, output = Image.new("RGB", (1501, 3001), RED), Image.Exif(), io.BytesIO()
    photo.paste(BLUE, (0, 0, 1501, 1500))
    turned[ExifTags.Base.Orientation] = 6  # its top is the right side
    photo.save(output, "PNG", exif=turned)

    stored = Image.open(io.BytesIO(read_logo(base64.b64encode(output.getvalue()).decode()).png))

    assert (stored.height, stored.getpixel((0, 0)), stored.getpixel((stored.width - 1, 239))) == (
        240,
        RED,
        BLUE,
    )
    assert stored.width in (479, 480) and not stored.getexif()


async def test_a_made_document_keeps_the_logo_that_it_had(api, site):
    for number, logo in enumerate([encoded(RED), encoded(BLUE), None]):
        await set_company(api, logo=logo)
        saved = await api.do("saveCompany", "company { logo }", input={"code": COMPANY, "city": "Hull"})
        assert saved.company.logo == logo
        await api.convert(await api.stocked(order(f"SO-{number}")))

    response = await site.http.get(await print_url(api, await api.documents()), headers=api.headers)

    pages = [page.render().to_pil().convert("RGB") for page in pypdfium2.PdfDocument(response.content)]
    assert [page.getpixel((460, 60)) for page in pages] == [RED, BLUE, WHITE]
    refused = await refusal(api, "saveCompany", input={"code": COMPANY, "logo": "AAAA"})
    assert (refused.code, refused.path) == ("INVALID_INPUT", ["input", "logo"])
