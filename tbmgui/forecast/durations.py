"""How long the ground ahead takes to bore."""

from dataclasses import dataclass

import numpy as np
import scipy

from tbmgui.basics.records import Array
from tbmgui.evaluation.bands import CONFIDENCE
from tbmgui.forecast.alignment import Forecast
from tbmgui.forecast.replay import Replay


@dataclass(frozen=True)
class Duration:
    likely: float
    shortest: float
    longest: float


def piece_hours(forecast: Forecast, replayed: Replay, speed: Array) -> Array:
    """The likely boring hours of each piece. NaN where no positive rate is predicted.

    `speed` is the advance, in units of position an hour, at one unit of the target.
    """
    return _hours(forecast, forecast.predicted, speed) * _overruns(replayed).mean()


def duration(
    forecast: Forecast, replayed: Replay, speed: Array, reaches: float, weight: Array
) -> Duration:
    """The sum of each piece's hours times its `weight`, with a 90% range.

    The ground ahead is `reaches` times as long as one forecast of the replay.
    """
    overruns = _overruns(replayed)
    likely, fastest, slowest = (
        float(overruns.mean() * np.nansum(_hours(forecast, rate, speed) * weight))
        for rate in (forecast.predicted, forecast.most, forecast.least)
    )
    errors = np.log(overruns)
    # The mean overrun is itself only known from the stops replayed.
    spread = np.sqrt(_variance_of_mean(errors, reaches) + _variance_of_mean(errors, len(errors)))
    factor = np.exp(scipy.special.stdtrit(len(errors) - 1, 0.5 + CONFIDENCE / 2) * spread)
    # A geologist who is wrong is wrong throughout, so the ground's ends add up over the reaches.
    return Duration(
        likely,
        likely / np.exp(np.hypot(np.log(factor), np.log(likely / fastest))),
        likely * np.exp(np.hypot(np.log(factor), np.log(slowest / likely))),
    )


def _hours(forecast: Forecast, rate: Array, speed: Array) -> Array:
    return abs(forecast.end - forecast.start) / np.where(rate * speed > 0, rate * speed, np.nan)


def _overruns(replayed: Replay) -> Array:
    """For each stop, the time taken over the time forecast.

    It is above 1 even for an unbiased rate, since slow metres cost more than fast ones save.
    """
    usable = (replayed.measured > 0) & (replayed.uncorrected > 0)
    stop = np.unique(replayed.stop[usable], return_inverse=True)[1]
    taken, planned = (
        np.bincount(stop, replayed.length[usable] / rate[usable])
        for rate in (replayed.measured, replayed.uncorrected)
    )
    return taken / planned


def _variance_of_mean(errors: Array, count: float) -> float:
    """Over `count` successive stops. Errors that run on from one to the next cancel slowly."""
    centred = errors - errors.mean()
    if not centred.any():
        return 0.0
    likeness = centred[:-1] @ centred[1:] / (centred @ centred)
    # A short series understates its own persistence, by about this much.
    likeness = np.clip(likeness + (1 + 3 * likeness) / len(errors), 0, 0.95)
    count = max(count, 1)
    lags = np.arange(1, min(count, 1000))
    inflation = 1 + 2 * ((1 - lags / count) * likeness**lags).sum()
    return float(errors.var(ddof=1) * inflation / count)
