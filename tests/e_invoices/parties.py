"""A seller and a buyer who are fit for every format, and fetching their files."""

SELLER = {
    "name": "Nordkai Fasteners GmbH",
    "address": "Speicherweg 12",
    "city": "Hamburg",
    "postalCode": "20457",
    "country": "DE",
    "taxId": "DE 136 695 976",
    "email": "billing@nordkai.example",
    "endpoint": "9930:DE136695976",
    "contactName": "Accounts",
    "phone": "+49 40 555 0100",
    "iban": "DE89 3704 0044 0532 0130 00",
    "bic": "COBADEFFXXX",
    "currency": "EUR",
    "defaultTaxPercent": "19",
}
BUYER = {
    "accountName": "Quincaillerie du Port SARL",
    "accountAddress": "4 quai des Forges",
    "accountCity": "Nantes",
    "accountPostalCode": "44000",
    "accountCountry": "FR",
    "accountTaxId": "FR40303265045",
    "accountEndpoint": "0002:303265045",
    "buyerReference": "PO 88-431",
    "currency": "EUR",
}
FRENCH_SELLER = SELLER | {
    "name": "Visserie du Rhône SAS",
    "address": "8 quai des Forges",
    "city": "Lyon",
    "postalCode": "69002",
    "country": "FR",
    "taxId": "FR 23 334 175 221",
    "registrationId": "RCS Lyon 334 175 221",
    "endpoint": "0225:334175221",
    "defaultTaxPercent": "20",
    "language": "fr",
}


async def download(client, document, file):
    return await client.site.http.get(f"/documents/{document.id}/{file}", headers=client.headers)
