"""The metadata by which a PDF says that it is a PDF/A-3b, and a Factur-X invoice."""

import datetime as dt
from html import escape
from typing import NamedTuple

FACTUR_X_FILE = "factur-x.xml"

_PDF_A = "http://www.aiim.org/pdfa/ns"
_FACTUR_X = "urn:factur-x:pdfa:CrossIndustryDocument:invoice:1p0#"
_PROPERTIES = [  # name, value and meaning
    ("DocumentType", "INVOICE", "The type of the document"),
    ("DocumentFileName", FACTUR_X_FILE, "The name of the XML file inside"),
    ("Version", "1.0", "The version of its schema"),
    ("ConformanceLevel", "EN 16931", "Its profile"),
]
_VALUES = "".join(f"<fx:{name}>{value}</fx:{name}>" for name, value, _ in _PROPERTIES)
# PDF/A takes a property that it does not know only with such a declaration.
_DECLARATIONS = "".join(
    f"""<rdf:li rdf:parseType="Resource">
<pdfaProperty:name>{name}</pdfaProperty:name>
<pdfaProperty:valueType>Text</pdfaProperty:valueType>
<pdfaProperty:category>external</pdfaProperty:category>
<pdfaProperty:description>{meaning}</pdfaProperty:description>
</rdf:li>"""
    for name, _, meaning in _PROPERTIES
)
_AS_FACTUR_X = f"""<rdf:Description rdf:about="" xmlns:fx="{_FACTUR_X}">{_VALUES}</rdf:Description>
<rdf:Description rdf:about="" xmlns:pdfaExtension="{_PDF_A}/extension/"
 xmlns:pdfaSchema="{_PDF_A}/schema#" xmlns:pdfaProperty="{_PDF_A}/property#">
<pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>Factur-X PDFA Extension Schema</pdfaSchema:schema>
<pdfaSchema:namespaceURI>{_FACTUR_X}</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>fx</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq>{_DECLARATIONS}</rdf:Seq></pdfaSchema:property>
</rdf:li></rdf:Bag></pdfaExtension:schemas>
</rdf:Description>"""


class About(NamedTuple):
    """Its texts are printable."""

    title: str
    author: str
    language: str
    made_at: dt.datetime  # in UTC


def packet(about: About, *, is_factur_x: bool) -> bytes:
    moment = about.made_at.isoformat(timespec="seconds")
    return f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:pdfaid="{_PDF_A}/id/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/">
<pdfaid:part>3</pdfaid:part>
<pdfaid:conformance>B</pdfaid:conformance>
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{escape(about.title)}</rdf:li></rdf:Alt></dc:title>
<dc:creator><rdf:Seq><rdf:li>{escape(about.author)}</rdf:li></rdf:Seq></dc:creator>
<xmp:CreatorTool>Batchwright</xmp:CreatorTool>
<xmp:CreateDate>{moment}</xmp:CreateDate>
<xmp:ModifyDate>{moment}</xmp:ModifyDate>
</rdf:Description>{_AS_FACTUR_X if is_factur_x else ""}
</rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>""".encode()
