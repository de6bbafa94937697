"""Fitting the calibration by weighted logistic regression."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from stature.arrays import Floats, Integers, Mask
from stature.identifiers.signature.calibration import Calibration
from stature.identifiers.signature.rebuild.trials import Trials

_STRANGERS_PER_MEMBER = 5
"""Weighs the fit toward high odds, where names are decided. The ratio itself stays unbiased."""
_SHORT_PROBE_SECONDS, _SHORT_PROBE_WEIGHT = 1.2, 0.1
"""Few names are decided on so little, so such probes count less for detection."""

_START = np.transpose([[2.2, 0, 0.7, -3, 1.2, 0.5, -6], [0.5, 1, 0, 3, 0, 0, -4]])
"""The weights of `Cues.for_detection`. Each hypothesis uses those that start away from zero."""
_FREE = _START != 0


def fit_calibration(
    labs: Sequence[tuple[float, Sequence[Trials]]], crowds: Sequence[Trials], left_out: str
) -> Calibration:
    """The maximum-likelihood calibration.

    Args:
        labs: Each lab's weight and trials, for detection.
        crowds: The trials of a lab with enough people for ranking them to be hard.
    """
    galleries = [each for _, trials in labs for each in trials]
    weights = [weight / len(trials) * _balanced(each) for weight, trials in labs for each in trials]
    detection = _fit_detection(
        *_flatten_trials(galleries, [each.cues for each in galleries]), np.concatenate(weights)
    )
    ranking = _fit_ranking(
        *_flatten_trials(crowds, [each.similarities for each in crowds]),
        np.concatenate([each.truth.any(axis=1) for each in crowds]).astype(float),
    )
    return replace(detection, ranking=ranking, left_out=left_out)


def _flatten_trials(
    trials: Sequence[Trials], inputs: Sequence[Floats]
) -> tuple[Floats, Mask, Integers]:
    """A row of inputs and a truth for each probe and person, and each probe's number of people."""
    return (
        np.concatenate([each.reshape(-1, each.shape[-1]) for each in inputs]),
        np.concatenate([each.truth.ravel() for each in trials]),
        np.concatenate([[each.truth.shape[1]] * len(each.truth) for each in trials]),
    )


def _fit_detection(cues: Floats, truth: Mask, people: Integers, weights: Floats) -> Calibration:
    weights = weights / weights.sum()
    starts, row_weights = np.cumsum(people) - people, np.repeat(weights, people)
    prior = np.repeat(1 / (people * _STRANGERS_PER_MEMBER), people)

    def calibration(free: Floats) -> Calibration:
        detection = np.zeros(_START.shape, np.float32)
        detection[_FREE] = free[:-1]
        return Calibration(detection, float(free[-1]), np.zeros(0))

    def loss_and_gradient(free: Floats) -> tuple[float, Floats]:
        tried = calibration(free)
        ratios = tried.ratios(cues)
        totals = 1 + np.add.reduceat(prior * ratios, starts)
        loss = weights @ np.log(totals) - (row_weights * truth) @ np.log(prior * ratios)
        errors = row_weights * (prior * ratios / np.repeat(totals, people) - truth)
        shares = tried.hypotheses(cues) / ratios[:, None]
        by_weight = cues.T @ (errors[:, None] * shares).astype(np.float32)
        return float(loss), np.append(by_weight[_FREE], errors @ (1 - shares.sum(axis=1)))

    start = np.append(_START[_FREE], -3.0)
    return calibration(minimize(loss_and_gradient, start, jac=True, tol=1e-5).x)


def _fit_ranking(similarities: Floats, truth: Mask, people: Integers, weights: Floats) -> Floats:
    weights = weights / weights.sum()
    starts, row_weights = np.cumsum(people) - people, np.repeat(weights, people)

    def loss_and_gradient(ranking: Floats) -> tuple[float, Floats]:
        logits = similarities @ ranking
        totals = np.add.reduceat(np.exp(logits), starts)
        loss = weights @ np.log(totals) - (row_weights * truth) @ logits
        errors = row_weights * (np.exp(logits) / np.repeat(totals, people) - truth)
        return float(loss), errors @ similarities

    fitted = minimize(loss_and_gradient, np.ones(similarities.shape[1]), jac=True)
    return np.asarray(fitted.x, np.float32)


def _balanced(trials: Trials) -> Floats:
    """Each probe's weight, so that every gallery counts alike."""
    is_member = trials.truth.any(axis=1)
    weights = np.where(trials.seconds < _SHORT_PROBE_SECONDS, _SHORT_PROBE_WEIGHT, 1)
    members, strangers = weights[is_member].sum() or 1, weights[~is_member].sum()
    return np.asarray(weights * np.where(is_member, 1 / members, _STRANGERS_PER_MEMBER / strangers))
