"""What documents say, in German and French."""

from functools import cache

from babel import Locale

from db.model.codes import TaxCategory
from db.model.documents import ANY_TAX
from domain.documents.tax_categories import LEGAL_WORDING

_POSITIONS = {"de": 0, "fr": 1}

LATE_PENALTY = "Late payment penalties for businesses: the ECB’s refinancing rate plus 10 points."
RECOVERY_FEE = "Fixed compensation for recovery costs if a business pays late: 40 €."
EARLY_PAYMENT = "No discount for early payment."

# The legal wording of a seller whose country has another tax.
WITHOUT_VAT = {
    LEGAL_WORDING[TaxCategory.EXEMPT]: "Exempt from tax",
    LEGAL_WORDING[TaxCategory.EXPORT]: "Tax-exempt export of goods",
    LEGAL_WORDING[TaxCategory.OUT_OF_SCOPE]: "Not subject to tax",
}

# Where the tax is known to be VAT, German and French name it.
_OF_VAT = {
    ANY_TAX: ("USt.", "TVA"),
    "Tax total": ("Umsatzsteuer", "Total TVA"),
    "Prices include tax.": ("Die Preise enthalten die Umsatzsteuer.", "Les prix sont indiqués TTC."),
    "Tax in {currency}": ("Umsatzsteuer in {currency}", "TVA en {currency}"),
}

# What an import calls the things that a shop's file does not name.
_IMPORTED_NAMES = {
    ANY_TAX: ("Steuer", "Taxe"),
    "VAT": ("USt.", "TVA"),
    "Sales Tax": ("Verkaufssteuer", "Taxe de vente"),
    "Shipping": ("Versand", "Frais de port"),
    "Discount": ("Rabatt", "Remise"),
    "Refund": ("Erstattung", "Remboursement"),
    "Cancellation": ("Stornierung", "Annulation"),
    "Fees": ("Gebühren", "Frais"),
    "Further charges": ("Weitere Kosten", "Frais supplémentaires"),
    "Items ordered on Etsy": ("Auf Etsy bestellte Artikel", "Articles commandés sur Etsy"),
}

_PHRASES = _IMPORTED_NAMES | {
    # In German tax law a "Gutschrift" is an invoice that the buyer writes.
    "Credit Note": ("Rechnungskorrektur", "Facture d’avoir"),
    "Invoice": ("Rechnung", "Facture"),
    "Sales Order": ("Auftrag", "Commande"),
    "Sales Return": ("Retoure", "Retour"),
    "Purchase Order": ("Bestellung", "Bon de commande"),
    "Goods Receipt": ("Wareneingang", "Bon de réception"),
    "Delivery Note": ("Lieferschein", "Bon de livraison"),
    "DRAFT": ("ENTWURF", "BROUILLON"),
    "CANCELLED": ("STORNIERT", "ANNULÉ"),
    "VOID": ("UNGÜLTIG", "NON VALABLE"),
    "Page {page} of {count}": ("Seite {page} von {count}", "Page {page} sur {count}"),
    "{label}: {value}": ("{label}: {value}", "{label}\xa0: {value}"),
    "[U+…] gives the Unicode number of a symbol that no installed font can print.": (
        "[U+…] nennt die Unicode-Nummer eines Zeichens, das keine installierte Schrift enthält.",
        "[U+…] donne le numéro Unicode d’un symbole absent des polices installées.",
    ),
    # Parties
    "Seller": ("Verkäufer", "Vendeur"),
    "Buyer": ("Käufer", "Acheteur"),
    "Ship to": ("Lieferanschrift", "Adresse de livraison"),
    "Tax ID": ("Steuernummer", "N° fiscal"),
    "VAT ID": ("USt-IdNr.", "N° TVA"),
    "Registration": ("Handelsregister", "Immatriculation"),
    "Contact": ("Kontakt", "Contact"),
    "Phone": ("Telefon", "Téléphone"),
    "E-mail": ("E-Mail", "Courriel"),
    "E-invoice address": ("E-Rechnungsadresse", "Adresse de facturation électronique"),
    # Facts
    "Date": ("Datum", "Date"),
    "Delivery date": ("Lieferdatum", "Date de livraison"),
    "Delivery period": ("Lieferzeitraum", "Période de livraison"),
    "{first}\nto {last}": ("{first}\nbis {last}", "du {first}\nau {last}"),
    "Due date": ("Fällig am", "Échéance"),
    "Payment terms": ("Zahlungsziel", "Délai de paiement"),
    "Due at once": ("Sofort fällig", "Comptant"),
    "1 day": ("1 Tag", "1 jour"),
    "{days} days": ("{days} Tage", "{days} jours"),
    "End of month": ("Zum Monatsende", "Fin de mois"),
    "{days}, end of month": ("{days} zum Monatsende", "{days} fin de mois"),
    "Buyer’s reference": ("Ihre Referenz", "Votre référence"),
    "Buyer’s order": ("Ihre Bestellung", "Votre commande"),
    "Based on": ("Bezug", "Document d’origine"),
    "Credited invoice": ("Zu Rechnung", "Facture d’origine"),
    "Invoice date": ("Rechnungsdatum", "Date de la facture"),
    "Account": ("Kundennummer", "Compte"),
    "Branch": ("Niederlassung", "Établissement"),
    "Supply of": ("Art der Leistung", "Nature des opérations"),
    "Goods": ("Waren", "Livraison de biens"),
    "Services": ("Dienstleistungen", "Prestation de services"),
    "Goods and services": ("Waren und Dienstleistungen", "Livraison de biens et prestation de services"),
    "Reason": ("Grund", "Motif"),
    "Note": ("Hinweis", "Remarque"),
    # Lines
    "No.": ("Pos.", "N°"),
    "Order": ("Auftrag", "Commande"),
    "Ref.": ("Ref.", "Réf."),
    "Item": ("Artikel", "Article"),
    "Description": ("Bezeichnung", "Désignation"),
    "Quantity": ("Menge", "Qté"),
    "Unit": ("Einheit", "Unité"),
    "Unit price": ("Einzelpreis", "Prix unitaire"),
    "Allowance": ("Nachlass", "Remise"),
    "Charge": ("Zuschlag", "Frais"),
    "Taxed": ("Besteuert", "Taxé"),
    "Delivery": ("Lieferung", "Livraison"),
    "Net": ("Netto", "HT"),
    "Gross": ("Brutto", "TTC"),
    "Already credited": ("Bereits gutgeschrieben", "Déjà crédité"),
    "Not refunded": ("Nicht erstattet", "Non remboursé"),
    # Totals
    "Tax rate": ("Steuersatz", "Taux"),
    "Net total": ("Summe netto", "Total HT"),
    "Tax total": ("Summe Steuern", "Total des taxes"),
    "Total": ("Gesamtbetrag", "Total TTC"),
    "Rounding": ("Rundung", "Arrondi"),
    "Paid": ("Bereits bezahlt", "Déjà réglé"),
    "Amount due": ("Zu zahlen", "Net à payer"),
    "Amount to be refunded": ("Zu erstatten", "Reste à rembourser"),
    "Amount credited": ("Zu Ihren Gunsten", "Net à votre crédit"),
    "Prices include tax.": ("Die Preise enthalten Steuern.", "Les prix sont indiqués TTC."),
    "Tax in {currency}": ("Steuer in {currency}", "Taxes en {currency}"),
    "Exchange rate": ("Wechselkurs", "Taux de change"),
    "Country of taxation: {country}": ("Land der Besteuerung: {country}", "Pays d’imposition\xa0: {country}"),
    "{collector} collected the tax and pays it to the tax authority.": (
        "{collector} hat die Steuer erhoben und führt sie an die Steuerbehörde ab.",
        "{collector} a perçu la taxe et la reverse à l’administration fiscale.",
    ),
    "{collector} collected this tax and pays it to the tax authority: {taxes}": (
        "{collector} hat diese Steuer erhoben und führt sie an die Steuerbehörde ab: {taxes}",
        "{collector} a perçu cette taxe et la reverse à l’administration fiscale\xa0: {taxes}",
    ),
    # The VAT Directive, article 226, prescribes the words for a reverse charge.
    LEGAL_WORDING[TaxCategory.REVERSE_CHARGE]: (
        "Steuerschuldnerschaft des Leistungsempfängers",
        "Autoliquidation\xa0: TVA due par le preneur",
    ),
    LEGAL_WORDING[TaxCategory.EXEMPT]: ("Von der Umsatzsteuer befreit", "Exonération de TVA"),
    LEGAL_WORDING[TaxCategory.INTRA_COMMUNITY]: (
        "Steuerfreie innergemeinschaftliche Lieferung",
        "Livraison intracommunautaire exonérée de TVA, article 138 de la directive 2006/112/CE",
    ),
    LEGAL_WORDING[TaxCategory.EXPORT]: (
        "Steuerfreie Ausfuhrlieferung",
        "Exportation exonérée de TVA, article 146 de la directive 2006/112/CE",
    ),
    LEGAL_WORDING[TaxCategory.OUT_OF_SCOPE]: ("Nicht steuerbarer Umsatz", "Hors du champ de la TVA"),
    WITHOUT_VAT[LEGAL_WORDING[TaxCategory.EXEMPT]]: ("Steuerfrei", "Exonération de taxe"),
    WITHOUT_VAT[LEGAL_WORDING[TaxCategory.EXPORT]]: ("Steuerfreie Ausfuhr", "Exportation exonérée de taxe"),
    WITHOUT_VAT[LEGAL_WORDING[TaxCategory.OUT_OF_SCOPE]]: (
        "Nicht steuerbarer Umsatz",
        "Non soumis à la taxe",
    ),
    # Delivery notes
    "Shipment": ("Sendung", "Expédition"),
    "Route": ("Tour", "Tournée"),
    "Tracking number": ("Sendungsnummer", "N° de suivi"),
    "Goods received": ("Ware erhalten", "Marchandises reçues"),
    "Shortages or damage": ("Fehlmengen oder Schäden", "Manquants ou avaries"),
    "Name": ("Name", "Nom"),
    "Signature": ("Unterschrift", "Signature"),
    # E-mail
    "Dear Sir or Madam,": ("Sehr geehrte Damen und Herren,", "Madame, Monsieur,"),
    "Please find attached our invoice {number} of {date}.": (
        "anbei erhalten Sie unsere Rechnung {number} vom {date}.",
        "Veuillez trouver ci-joint notre facture {number} du {date}.",
    ),
    "Please find attached our credit note {number} of {date}.": (
        "anbei erhalten Sie unsere Rechnungskorrektur {number} vom {date}.",
        "Veuillez trouver ci-joint notre facture d’avoir {number} du {date}.",
    ),
    "Please find attached our delivery note {number} of {date}.": (
        "anbei erhalten Sie unseren Lieferschein {number} vom {date}.",
        "Veuillez trouver ci-joint notre bon de livraison {number} du {date}.",
    ),
    "Kind regards": ("Mit freundlichen Grüßen", "Cordialement,"),
    # Payment
    LATE_PENALTY: (
        "Verzugszinsen für Unternehmen: Refinanzierungssatz der EZB zuzüglich 10 Prozentpunkten.",
        "Pénalités de retard pour les professionnels\xa0: "
        "taux de refinancement de la BCE majoré de 10 points.",
    ),
    RECOVERY_FEE: (
        "Pauschale für Beitreibungskosten bei Zahlungsverzug eines Unternehmens: 40 €.",
        "Indemnité forfaitaire pour frais de recouvrement due par tout professionnel en retard de paiement"
        "\xa0: 40\xa0€.",
    ),
    EARLY_PAYMENT: ("Kein Skonto bei vorzeitiger Zahlung.", "Pas d’escompte pour paiement anticipé."),
    "Payment by bank transfer": ("Zahlung per Überweisung", "Règlement par virement"),
    "Payee": ("Empfänger", "Bénéficiaire"),
    "Amount": ("Betrag", "Montant"),
    "Reference": ("Verwendungszweck", "Référence"),
    "Scan the code with your banking app to pay.": (
        "Zum Bezahlen den Code mit der App Ihrer Bank scannen.",
        "Pour payer, scannez le code avec votre application bancaire.",
    ),
    # The sample invoice
    "SAMPLE": ("MUSTER", "EXEMPLE"),
    "SAMPLE-ORDER": ("MUSTERAUFTRAG", "COMMANDE-EXEMPLE"),
    "Sample customer": ("Musterkunde", "Client exemple"),
    "1 Sample Street": ("Musterstraße 1", "1 rue de l’Exemple"),
    "Sample City": ("Musterstadt", "Ville exemple"),
    "Sample goods": ("Musterware", "Marchandise exemple"),
    "Sample service": ("Musterleistung", "Prestation exemple"),
}


def translated(english: str, language: str | None, *, is_vat: bool = False) -> str:
    """What has no translation, such as a tenant's own kind of document, stays as it is."""
    phrases = _OF_VAT if is_vat and english in _OF_VAT else _PHRASES
    if language in _POSITIONS and english in phrases:
        return phrases[english][_POSITIONS[language]]
    return english


def imported_name(name: str, language: str | None, *, is_vat: bool = False) -> str:
    """Any other name is a user's own, even where it reads like one of the phrases."""
    return translated(name, language, is_vat=is_vat) if name in _IMPORTED_NAMES else name


@cache
def country_name(code: str, language: str | None) -> str:
    name: str = Locale.parse(language or "en").territories.get("GB" if code == "XI" else code, code)
    return name
