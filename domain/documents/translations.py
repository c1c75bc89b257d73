"""What documents say, in German and French."""

from db.model.codes import TaxCategory
from domain.documents.tax_categories import LEGAL_WORDING

_POSITIONS = {"de": 0, "fr": 1}

_PHRASES = {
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
    "Tax ID": ("Steuernummer", "N° fiscal"),
    "VAT ID": ("USt-IdNr.", "N° TVA"),
    "Registration": ("Handelsregister", "Immatriculation"),
    "Contact": ("Kontakt", "Contact"),
    "Phone": ("Telefon", "Téléphone"),
    "E-mail": ("E-Mail", "E-mail"),
    "E-invoice address": ("E-Rechnungsadresse", "Adresse de facturation électronique"),
    # Facts
    "Date": ("Datum", "Date"),
    "Delivery date": ("Lieferdatum", "Date de livraison"),
    "Due date": ("Fällig am", "Échéance"),
    "Payment terms": ("Zahlungsziel", "Délai de paiement"),
    "Due at once": ("Sofort fällig", "Comptant"),
    "1 day": ("1 Tag", "1 jour"),
    "{days} days": ("{days} Tage", "{days} jours"),
    "End of month": ("Zum Monatsende", "Fin de mois"),
    "{days}, end of month": ("{days} zum Monatsende", "{days} fin de mois"),
    "Buyer’s reference": ("Ihre Referenz", "Votre référence"),
    "Based on": ("Bezug", "Document d’origine"),
    "Credited invoice": ("Zu Rechnung", "Facture d’origine"),
    "Invoice date": ("Rechnungsdatum", "Date de la facture"),
    "Account": ("Kundennummer", "Compte"),
    "Branch": ("Niederlassung", "Établissement"),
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
    "Discount": ("Rabatt", "Remise"),
    "Allowance": ("Nachlass", "Remise"),
    "Charge": ("Zuschlag", "Frais"),
    "Shipping": ("Versand", "Frais de port"),
    "Tax": ("USt.", "TVA"),
    "Net": ("Netto", "HT"),
    "Gross": ("Brutto", "TTC"),
    # Totals
    "Tax rate": ("Steuersatz", "Taux"),
    "Net total": ("Summe netto", "Total HT"),
    "Tax total": ("Umsatzsteuer", "Total TVA"),
    "Total": ("Gesamtbetrag", "Total TTC"),
    "Rounding": ("Rundung", "Arrondi"),
    "Paid": ("Bereits bezahlt", "Déjà réglé"),
    "Amount due": ("Zu zahlen", "Net à payer"),
    "Amount credited": ("Zu Ihren Gunsten", "Net à votre crédit"),
    "Prices include tax.": ("Die Preise enthalten die Umsatzsteuer.", "Les prix sont indiqués TTC."),
    "Tax in {currency}": ("Umsatzsteuer in {currency}", "TVA en {currency}"),
    "Exchange rate": ("Wechselkurs", "Taux de change"),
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
    "Kind regards": ("Mit freundlichen Grüßen", "Cordialement,"),
    # Payment
    "Payment by bank transfer": ("Zahlung per Überweisung", "Règlement par virement"),
    "Payee": ("Empfänger", "Bénéficiaire"),
    "Amount": ("Betrag", "Montant"),
    "Reference": ("Verwendungszweck", "Référence"),
    "Scan the code with your banking app to pay.": (
        "Zum Bezahlen den Code mit der Banking-App scannen.",
        "Pour payer, scannez le code avec votre application bancaire.",
    ),
}


def translated(english: str, language: str | None) -> str:
    """What has no translation, such as a tenant's own kind of document, stays as it is."""
    if language in _POSITIONS and english in _PHRASES:
        return _PHRASES[english][_POSITIONS[language]]
    return english
