"""The actions that turn each record into one document, in full."""

from domain.conversions.actions.api import Action, Result, StockUse, Work


class Copy(Action):
    def convert(self, work: Work) -> Result:
        result = Result()
        for record in work.records:
            result.make([(line, line.quantity) for line in record.lines])
        return result


class Receive(Copy):
    bulk = True
    stock_use = StockUse.ADDS


class Credit(Copy):
    bulk = True
    moves_discounts = True
