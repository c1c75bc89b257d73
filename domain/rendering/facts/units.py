"""Everyday names of units, as the codes of UN/ECE Recommendations 20 and 21 and in a page's language."""

import re
from functools import lru_cache
from typing import NamedTuple

ONE = "C62"


class _Unit(NamedTuple):
    english: str  # the names that a German or French page translates
    de: str
    fr: str
    others: str = ""  # symbols, and further German and French names


_UNITS = {
    ONE: _Unit("one unit", "Einheit", "unité", "einheiten"),
    "EA": _Unit("each ea", "Stück", "pièce"),
    "H87": _Unit("piece pc", "Stück", "pièce", "pce stueck stk st"),
    "PR": _Unit("pair", "Paar", "paire"),
    "SET": _Unit("set", "Set", "ensemble", "satz"),
    "DZN": _Unit("dozen doz", "Dutzend", "douzaine"),
    "LS": _Unit("lumpsum flatrate", "pauschal", "forfait", "pauschale"),
    "MGM": _Unit("milligram", "mg", "mg"),
    "GRM": _Unit("gram", "Gramm", "gramme", "g gr"),
    "KGM": _Unit("kilogram", "Kilogramm", "kilogramme", "kg kilo"),
    "TNE": _Unit("tonne", "Tonne", "tonne", "t tonnen"),
    "ONZ": _Unit("ounce", "oz", "oz"),
    "LBR": _Unit("pound", "lb", "lb"),
    "MLT": _Unit("millilitre milliliter", "Milliliter", "millilitre", "ml"),
    "CLT": _Unit("centilitre centiliter", "Zentiliter", "centilitre", "cl"),
    "LTR": _Unit("litre liter", "Liter", "litre", "l"),
    "HLT": _Unit("hectolitre", "Hektoliter", "hectolitre", "hl"),
    "MMT": _Unit("millimetre millimeter", "Millimeter", "millimètre", "mm"),
    "CMT": _Unit("centimetre centimeter", "Zentimeter", "centimètre", "cm"),
    "MTR": _Unit("metre meter", "Meter", "mètre", "m"),
    "KMT": _Unit("kilometre kilometer", "Kilometer", "kilomètre", "km"),
    "INH": _Unit("inch", "Zoll", "pouce", "in"),
    "FOT": _Unit("foot feet", "Fuß", "pied", "ft"),
    "YRD": _Unit("yard", "yd", "yd"),
    "SMI": _Unit("mile", "mi", "mi"),
    "MTK": _Unit("sqm squaremetre squaremeter", "m²", "m²", "m2 qm quadratmeter"),
    "FTK": _Unit("sqft squarefoot squarefeet", "ft²", "ft²", "ft2"),
    "MTQ": _Unit("cubicmetre cubicmeter", "m³", "m³", "m3 cbm kubikmeter"),
    "SEC": _Unit("second", "Sekunde", "seconde", "sekunden"),
    "MIN": _Unit("minute", "Minute", "minute", "minuten"),
    "HUR": _Unit("hr hour", "Stunde", "heure", "h std stunden"),
    "DAY": _Unit("day", "Tag", "jour", "d tage"),
    "WEE": _Unit("wk week", "Woche", "semaine", "wochen"),
    "MON": _Unit("month", "Monat", "mois", "monate"),
    "ANN": _Unit("yr year", "Jahr", "an", "jahre année"),
    "KWH": _Unit("kilowatthour", "kWh", "kWh"),
    "MWH": _Unit("megawatthour", "MWh", "MWh"),
    "XBG": _Unit("bag", "Beutel", "sachet"),
    "XBO": _Unit("bottle", "Flasche", "bouteille", "flaschen"),
    "XBX": _Unit("box", "Schachtel", "boîte"),
    "XBE": _Unit("bundle", "Bund", "botte"),
    "XCR": _Unit("crate", "Kiste", "caisse", "kisten"),
    "XCS": _Unit("case", "Kiste", "caisse"),
    "XCT": _Unit("carton ctn", "Karton", "carton"),
    "XCX": _Unit("can tin", "Dose", "boîte", "dosen"),
    "XDR": _Unit("drum", "Fass", "fût"),
    "XJR": _Unit("jar", "Glas", "bocal"),
    "XPK": _Unit("pack package packet pk pkg", "Packung", "paquet", "packungen paket"),
    "XPX": _Unit("pallet", "Palette", "palette", "paletten"),
    "XRO": _Unit("roll", "Rolle", "rouleau", "rollen rouleaux"),
    "XSA": _Unit("sack", "Sack", "sac"),
    "XST": _Unit("sheet", "Blatt", "feuille"),
    "XTU": _Unit("tube", "Tube", "tube"),
}
# Where two units share a word, the later one in this order has it.
_CODES = {
    name.lower(): code
    for code in (*_UNITS, "H87", "XBX", "XCR")
    for name in (code, *" ".join(_UNITS[code]).split())
}
_SHORTEST_SINGULAR = 2  # "ms" is not several metres


def _known_name(unit: str) -> str | None:
    name = re.sub(r"[\s.-]", "", unit).lower()
    singulars = [
        each for each in (name.removesuffix("s"), name.removesuffix("es")) if len(each) >= _SHORTEST_SINGULAR
    ]
    return next((each for each in (name, *singulars) if each in _CODES), None)


@lru_cache(maxsize=1_024)
def unit_code(unit: str) -> str | None:
    name = _known_name(unit)
    return _CODES[name] if name else None


@lru_cache(maxsize=1_024)
def unit_in(language: str, unit: str) -> str:
    """An everyday English name in that language. Any other stays as it was given."""
    if language == "en" or not (name := _known_name(unit)):
        return unit
    known = _UNITS[_CODES[name]]
    own: str = getattr(known, language)
    return own if name in known.english.split() and name != own else unit
