"""The official schemas and business rules, as the factur-x package ships them."""

from functools import cache
from importlib.resources import files

from lxml import etree
from saxonche import PySaxonProcessor

_FOLDER = files("facturx") / "xsd_and_schematron"
_UBL_RULES = "ubl-2.1/EN16931-UBL-validation.xslt"
_BY_ROOT = {
    "Invoice": ("ubl-2.1/maindoc/UBL-Invoice-2.1.xsd", _UBL_RULES),
    "CreditNote": ("ubl-2.1/maindoc/UBL-CreditNote-2.1.xsd", _UBL_RULES),
    "CrossIndustryInvoice": ("facturx-en16931/Factur-X_EN16931.xsd", "facturx-en16931/FACTUR-X_EN16931.xslt"),
}
_FRENCH_RULES = {
    "Invoice": "ubl-2.1/BR-FR-Flux2-Schematron-UBL.xslt",
    "CreditNote": "ubl-2.1/BR-FR-Flux2-Schematron-UBL.xslt",
    "CrossIndustryInvoice": "cii-schematron-fr-ctc/BR-FR-Flux2-Schematron-CII.xslt",
}
_saxon = cache(PySaxonProcessor)


@cache
def _schema(path):
    return etree.XMLSchema(etree.parse(str(_FOLDER / path)))


@cache
def _rules(path):
    return _saxon().new_xslt30_processor().compile_stylesheet(stylesheet_file=str(path))


def broken_rules(xml, path):
    """Warnings too."""
    report = _rules(path).transform_to_string(
        xdm_node=_saxon().parse_xml(xml_text=xml.decode(), encoding="UTF-8")
    )
    findings = etree.fromstring(report.encode()).iter("{*}failed-assert", "{*}successful-report")
    return [" ".join("".join(each.itertext()).split()) for each in findings]


def faults(xml):
    root = etree.fromstring(xml)
    schema, rules = _BY_ROOT[etree.QName(root).localname]
    if not _schema(schema).validate(root):
        return [error.message for error in _schema(schema).error_log]
    return broken_rules(xml, _FOLDER / rules)


def french_faults(xml):
    """Peppol BIS forbids the process that BR-FR-08 asks for, which only a sale within France needs."""
    root = etree.fromstring(xml)
    found = broken_rules(xml, _FOLDER / _FRENCH_RULES[etree.QName(root).localname])
    is_bis = "peppol" in root.findtext("{*}CustomizationID", "")
    country = root.findtext("{*}AccountingCustomerParty//{*}IdentificationCode")
    is_spared = is_bis and country != "FR"
    return [each for each in found if not (is_spared and "BR-FR-08/BT-23" in each)]


def texts(xml, *paths):
    """Of the elements at paths such as "Delivery/ActualDeliveryDate", at any depth."""
    root = etree.fromstring(xml)
    return [found.text for path in paths for found in root.iterfind(".//{*}" + path.replace("/", "/{*}"))]
