"""An action that converts whole packs only, and leaves the odd units pending."""

from decimal import Decimal

from domain.conversions.actions.api import Action, Line, Option, OptionType, Result, Work


class WholePacks(Action):
    bulk = True  # each line gets a verdict of its own
    options = (Option("packSize", "Units in a pack", OptionType.CHOICE, "12", choices=("6", "12", "24")),)

    def convert(self, work: Work) -> Result:
        result = Result()
        size = int(work.options["packSize"])
        for record in work.records:
            taken: list[tuple[Line, Decimal]] = []
            for line in record.lines:
                packs, odd = divmod(line.quantity, size)
                if packs:
                    taken.append((line, packs * size))
                if odd:
                    result.refuse(line, f"A pack holds {size}, and {odd} would be left over.")
            result.make(taken, {"packSize": size})
        return result
