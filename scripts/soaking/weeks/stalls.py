"""An answer that never ends costs real time, so it is given up sooner. No other setting bears on a verdict."""

from django.test import override_settings

from scripts.soaking.weeks.world import Employer

STALLS = {"timeout": {"LADDER_READ_SECONDS": 0.05}, "drip": {"LADDER_RESPONSE_SECONDS": 0.05}}


def short_stalls(employer: Employer) -> override_settings:
    return override_settings(**STALLS.get(employer.fault, {}))
