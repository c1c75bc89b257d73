"""Random parts, voids and credits of many orders at once, with a record of what the API showed of each."""

from collections import Counter
from fractions import Fraction

from tests.documents.steps import BILLING, DELIVERING, void
from tests.invoicing.steps import CREDITING
from tests.laws.showing import check_shown_alike
from tests.model.documents import FIELD, INVOICE, NOTE, ORDER
from tests.model.steps.choices import text
from tests.support.builders import INVOICING, codes, pick

SHOWN = """id kind number date account currency prepaid pricesIncludeTax statedTotal taxes { amount }
    netAmount taxAmount totalAmount roundingAmount paidAmount dueAmount exchangeRate companyTaxAmount
    taxByRate { category name percent isEffective netAmount taxAmount } adjustments { type amount netAmount }
    lines(first: 20) { nodes { id quantity amount netAmount sourceLine { id } } }"""
SOURCE_KINDS = {INVOICING: ORDER, DELIVERING: ORDER, BILLING: NOTE, CREDITING: INVOICE}


async def define_chain_beside_invoicing(api):
    """It draws on the pool of direct invoicing, so both routes may stay open."""
    for key, source_kind, target_kind in ((DELIVERING, ORDER, NOTE), (BILLING, NOTE, INVOICE)):
        kinds = {"sourceKind": source_kind, "targetKind": target_kind}
        await api.define(key, pendingQuantityField=FIELD, actionName="invoice", checksStock=False, **kinds)


class Trade:
    """Each document is kept as the API gave it, with its `sources` and whether it `rebills`."""

    def __init__(self, api, random):
        self.api, self.random = api, random
        self.standing, self.elsewhere, self._owners = [], Counter(), {}

    async def save(self, orders):
        saved = (await self.api.do("saveDocuments", f"documents {{ {SHOWN} }}", documents=orders)).documents
        for document, given in zip(saved, orders, strict=True):
            self._keep(document, given=given, sources=[], rebills=False)
            for line, given_line in zip(document.lines.nodes, given["lines"], strict=True):
                for each in given_line.get("convertedElsewhere", ()):
                    self.elsewhere[line.id] = Fraction(each["quantity"])
        return saved

    def _keep(self, document, **more):
        document.update(more)
        self.standing.append(document)
        self._owners |= dict.fromkeys((line.id for line in document.lines.nodes), document)

    def pending(self):
        """By line id."""
        lines = {line.id: line for document in self._owners.values() for line in document.lines.nodes}
        left = {i: Fraction(line.quantity) - self.elsewhere[i] for i, line in lines.items()}
        for document in self.standing:
            for line in document.lines.nodes if document.sources else ():
                left[line.sourceLine.id] -= Fraction(line.quantity)
                if document.rebills:
                    left[lines[line.sourceLine.id].sourceLine.id] += Fraction(line.quantity)
        return left

    def _open_lines(self, conversion):
        pending = self.pending()
        for document in (each for each in self.standing if each.kind == SOURCE_KINDS[conversion]):
            yield [(line, pending[line.id]) for line in document.lines.nodes if pending[line.id]]

    async def convert_some(self, conversion, **options):
        random, picks = self.random, []
        for lines in self._open_lines(conversion):
            how = random.choice(["none", "none", "all", "part", "part", "part"])
            for line, pending in () if how == "none" else lines:
                if how == "all":
                    picks.append(pick(line))
                elif random.random() < 0.7:
                    picks.append(pick(line, text(min(pending, Fraction(random.randint(1, 12), 4)))))
        return await self.convert(conversion, picks, **options)

    async def convert_the_rest(self, conversion):
        picks = [pick(line) for lines in self._open_lines(conversion) for line, _ in lines]
        return await self.convert(conversion, picks)

    async def convert(self, conversion, picks, **options):
        if not picks:
            return []
        selection = {"conversion": conversion, "lines": picks, "options": options}
        before, sums = self.pending(), "value { currency amount } total { currency amount }"
        preview = await self.api.call("previewConversion", sums, selection=selection)
        batch = await self.api.convert(**selection)
        assert {each.reason for each in batch.problems} <= {
            "NEGATIVE_TOTAL",
            "PARTLY_CONVERTED",
            "NOTHING_PRODUCED",
            *["EXCEEDS_INVOICE"] * (conversion == CREDITING),  # a part may leave out its rate's discount
        }, batch.problems
        results = f"resultDocuments(first: 200) {{ nodes {{ {SHOWN} }} }}"
        made = (await self.api.call("batch", results, id=batch.id)).resultDocuments.nodes
        for document in made:
            taken = {line.sourceLine.id: line.quantity for line in document.lines.nodes}
            sources = list({self._owners[i].id: self._owners[i] for i in taken}.values())
            whole = {line.id: line.quantity for line in sources[0].lines.nodes}
            is_whole = taken == whole == {i: before[i] for i in whole}
            self._keep(document, sources=sources, rebills=options.get("rebill", False), is_whole=is_whole)
        await check_shown_alike(self.api, preview, batch, made)
        return made

    async def void_some(self, most):
        made = [each for each in self.standing if each.sources]
        for document in self.random.sample(made, min(most, len(made))):
            errors, pending = (await void(self.api, document)).errors, self.pending()
            if any(pending[line.id] != line.quantity for line in document.lines.nodes):
                assert codes(errors) == ["DOCUMENT_LOCKED"]
            elif not errors:
                self.standing.remove(document)
            else:
                assert (document.rebills, codes(errors)) == (True, ["DOCUMENT_LOCKED"])

    def targets_of(self, source):
        return [each for each in self.standing if any(own is source for own in each.sources)]
