"""Which day it is, and which days a preset means."""

import datetime as dt
from zoneinfo import ZoneInfo

from db.model.codes import DatePreset

_DAY = dt.timedelta(days=1)


def local_day(moment: dt.datetime, zone: str) -> dt.date:
    return moment.astimezone(ZoneInfo(zone)).date()


def preset_days(preset: DatePreset, today: dt.date) -> tuple[dt.date, dt.date]:
    month_start = today.replace(day=1)
    return {
        DatePreset.TODAY: (today, today),
        DatePreset.YESTERDAY: (today - _DAY, today - _DAY),
        DatePreset.LAST_7_DAYS: (today - 6 * _DAY, today),
        DatePreset.LAST_30_DAYS: (today - 29 * _DAY, today),
        DatePreset.THIS_MONTH: (month_start, (month_start + 31 * _DAY).replace(day=1) - _DAY),
        DatePreset.LAST_MONTH: ((month_start - _DAY).replace(day=1), month_start - _DAY),
    }[preset]
