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
}


async def download(client, document, file):
    return await client.site.http.get(f"/documents/{document.id}/{file}", headers=client.headers)
