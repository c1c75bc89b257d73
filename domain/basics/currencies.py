"""Each currency's minor unit, by its ISO 4217 code.

Documents outlive their currencies, and the iso4217 package drops one as soon as it is withdrawn. So every
known code is kept here for good, and the package only adds those that are newer than this file.
"""

from decimal import Decimal

from iso4217 import Currency

# By their number of decimals.
_IN_USE = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
    2: """AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF
        CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
        GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL
        MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR
        PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP
        TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST XAD XCD XCG YER ZAR ZMW ZWG""",
    3: "BHD IQD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
_WITHDRAWN = {
    0: "ADP BEF BYB BYR ESP GRD ITL LUF MGF PTE TPE TRL",
    2: """AFA ANG ATS AZM BGL BGN CSD CUC CYP DEM EEK FIM FRF GHC GWP HRK IEP LTL LVL MRO MTL MZM NLG RUR
        SDD SIT SKK SLL SRG STD TMM USS VEB VEF YUM ZMK ZWD ZWL ZWN ZWR""",
}

IN_USE = frozenset(code for codes in _IN_USE.values() for code in codes.split())
KEPT_DECIMALS = {
    code: decimals for decimals, codes in (*_IN_USE.items(), *_WITHDRAWN.items()) for code in codes.split()
}
_DECIMALS = {c.code: c.exponent for c in Currency if c.exponent is not None} | KEPT_DECIMALS

MINOR_UNITS = {code: Decimal(1).scaleb(-decimals) for code, decimals in _DECIMALS.items()}
