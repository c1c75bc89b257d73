/** The forms in which an invoice or a credit note is written. */

/** @type {Record<string, { title: string, detail: string, file: string }>} */
export const FORMATS = {
  PDF: { title: "PDF", detail: "To read or print", file: "document.pdf" },
  FACTUR_X: { title: "Factur-X", detail: "A PDF with XML inside, also called ZUGFeRD", file: "factur-x.pdf" },
  PEPPOL: { title: "Peppol", detail: "XML for the Peppol network", file: "peppol.xml" },
  XRECHNUNG: { title: "XRechnung", detail: "XML for German buyers", file: "xrechnung.xml" },
};
