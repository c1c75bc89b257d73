"""Which day it is, and which days a preset means."""

import datetime as dt
from zoneinfo import ZoneInfo

from db.model.codes import DatePreset

_DAY = dt.timedelta(days=1)


def local_day(moment: dt.datetime, zone: str) -> dt.date:
    return moment.astimezone(ZoneInfo(zone)).date()


def preset_days(preset: DatePreset, today: dt.date) -> tuple[dt.date, dt.date]:
    month_start = today.replace(day=1)
    match preset:
        case DatePreset.TODAY:
            return today, today
        case DatePreset.YESTERDAY:
            return today - _DAY, today - _DAY
        case DatePreset.LAST_7_DAYS:
            return today - 6 * _DAY, today
        case DatePreset.LAST_30_DAYS:
            return today - 29 * _DAY, today
        case DatePreset.THIS_MONTH:
            return month_start, (month_start + 31 * _DAY).replace(day=1) - _DAY
        case DatePreset.LAST_MONTH:
            return (month_start - _DAY).replace(day=1), month_start - _DAY
