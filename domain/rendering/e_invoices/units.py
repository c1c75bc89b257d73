"""Everyday names of units as the codes of UN/ECE Recommendations 20 and 21."""

import re
from functools import lru_cache

ONE = "C62"

_NAMES = {
    ONE: "one unit einheit einheiten unité",
    "EA": "each",
    "H87": "piece pc pce stück stueck stk st pièce",
    "PR": "pair paar paire",
    "SET": "satz",
    "DZN": "dozen doz dutzend douzaine",
    "LS": "lumpsum flatrate pauschal pauschale forfait",
    "MGM": "mg milligram",
    "GRM": "g gr gram gramm gramme",
    "KGM": "kg kilo kilogram kilogramm kilogramme",
    "TNE": "t tonne tonnen",
    "ONZ": "oz ounce",
    "LBR": "lb pound",
    "MLT": "ml millilitre milliliter",
    "CLT": "cl centilitre centiliter",
    "LTR": "l litre liter",
    "HLT": "hl hectolitre hektoliter",
    "MMT": "mm millimetre millimeter",
    "CMT": "cm centimetre centimeter zentimeter",
    "MTR": "m metre meter mètre",
    "KMT": "km kilometre kilometer kilomètre",
    "INH": "in inch",
    "FOT": "ft foot feet",
    "YRD": "yd yard",
    "SMI": "mi mile",
    "MTK": "m2 m² sqm qm squaremetre squaremeter quadratmeter",
    "FTK": "ft2 ft² sqft squarefoot squarefeet",
    "MTQ": "m3 m³ cbm cubicmetre cubicmeter kubikmeter",
    "SEC": "second sekunde sekunden seconde",
    "MIN": "minute minuten",
    "HUR": "h hr hour std stunde stunden heure",
    "DAY": "d tag tage jour",
    "WEE": "wk week woche wochen semaine",
    "MON": "month monat monate mois",
    "ANN": "yr year jahr jahre an année",
    "KWH": "kilowatthour",
    "MWH": "megawatthour",
    "XBG": "bag beutel sachet",
    "XBO": "bottle flasche flaschen bouteille",
    "XBX": "box schachtel boîte",
    "XBE": "bundle bund",
    "XCR": "crate kiste kisten caisse",
    "XCS": "case",
    "XCT": "carton ctn karton",
    "XCX": "can tin dose dosen",
    "XDR": "drum",
    "XJR": "jar",
    "XPK": "pack package packet pk pkg packung packungen paket paquet",
    "XPX": "pallet palette paletten",
    "XRO": "roll rolle rollen rouleau rouleaux",
    "XSA": "sack sac",
    "XST": "sheet blatt feuille",
    "XTU": "tube",
}
_CODES = {name: code for code, names in _NAMES.items() for name in (code.lower(), *names.split())}
_SHORTEST_SINGULAR = 2  # "ms" is not several metres


@lru_cache(maxsize=1_024)
def unit_code(unit: str) -> str | None:
    name = re.sub(r"[\s.-]", "", unit).lower()
    singulars = [
        each for each in (name.removesuffix("s"), name.removesuffix("es")) if len(each) >= _SHORTEST_SINGULAR
    ]
    return next((_CODES[each] for each in (name, *singulars) if each in _CODES), None)
