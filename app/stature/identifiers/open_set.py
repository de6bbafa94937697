"""Rank, then decide. Files, live sessions, evaluations and benchmarks all come through here."""

from dataclasses import dataclass, replace

import numpy as np

from stature.arrays import Floats
from stature.features import Sample
from stature.identifiers.decision import (
    RIVAL,
    Decision,
    Strictness,
    Verdict,
    chances_from,
    odds_against_stranger,
)
from stature.identifiers.protocol import Evidence, Model, Scores
from stature.identifiers.verifier import VerifierModel
from stature.skeleton.guesses import HIDDEN_LEGS, has_hidden_legs

CLOSED_SET = "ranked first, and not checked against strangers: everyone is taken to be enrolled"


@dataclass(frozen=True, eq=False)
class Ruling:
    """A method's ranking, and the verdict on one person.

    Attributes:
        subject: Whom the verdict is about: the person claimed, or else the one ranked first.
        chances: That it is each person, shape (people,). The rest is a stranger's.
    """

    scores: Scores
    chances: Floats
    subject: int
    verdict: Verdict


def rank_then_decide(
    sample: Sample,
    model: Model,
    verifier: VerifierModel,
    strictness: Strictness = Strictness.STANDARD,
    *,
    claimed: int | None = None,
    budget: float = 1.0,
    closed_set: bool = False,
    windows: bool = True,
) -> Ruling:
    """Let the model rank, and name its first candidate only if the evidence is strong enough.

    A claim must be of the first candidate, and faces the same threshold, because an impostor can
    try every name.

    Args:
        model, verifier: Fitted on the same people.
        budget: The share of the false-accept budget that this decision may spend.
        closed_set: Nobody is a stranger, so the first candidate is named whatever the evidence,
            and the chances are the method's own shares.
        windows: Whether the scores of each window are wanted too.

    Raises:
        InsufficientDataError: If the sample holds too little to rank.
    """
    if model is verifier:
        scores, evidence = verifier.examine(sample, windows=windows)
    else:
        scores, evidence = model.score(sample), verifier.weigh(sample)
    if sample.recording and has_hidden_legs(sample.recording):
        # A guess speaks for nobody, though a face still may.
        log_ratios = np.minimum(evidence.log_ratios, 0)
        evidence = replace(evidence, log_ratios=log_ratios, obstacle=HIDDEN_LEGS)
    evidence = model.reweigh(sample, evidence)
    subject = scores.best if claimed is None else claimed
    log_odds = odds_against_stranger(evidence.log_ratios, budget)
    threshold = strictness.threshold(len(log_odds), evidence.walks_each)
    verdict = _decide(verifier, subject, log_odds, evidence, threshold)
    if closed_set and not evidence.obstacle:
        verdict = Verdict(Decision.MATCH, CLOSED_SET, verdict.score)
    if verdict.decision is Decision.MATCH and subject != scores.best:
        reason = f"{RIVAL} is ranked first by this method"
        verdict = replace(verdict, decision=Decision.UNKNOWN, reason=reason, rival=scores.best)
    chances = scores.values / (scores.values.sum() or 1) if closed_set else chances_from(log_odds)
    return Ruling(scores, chances, subject, verdict)


def _decide(
    verifier: VerifierModel, subject: int, log_odds: Floats, evidence: Evidence, threshold: float
) -> Verdict:
    if evidence.obstacle:
        return Verdict(Decision.INSUFFICIENT, evidence.obstacle)
    own = log_odds[verifier.index_of(subject)]
    others = np.where(verifier.people == subject, -np.inf, log_odds)
    rival = int(others.argmax())
    score = float(own - np.logaddexp.reduce(others, initial=0.0))
    if score >= threshold:
        reason = f"{evidence.source} this person far better than a stranger's would"
        return Verdict(Decision.MATCH, reason, score, threshold)
    if others[rival] <= 0:
        reason = "a stranger could fit this person as well"
        if own > 0:
            reason = "the fit is close, but short of what a name needs"
        return Verdict(Decision.UNKNOWN, reason, score, threshold)
    how = "clearly better" if others[rival] - own >= threshold else "about as well"
    reason = f"{RIVAL} fits {how}"
    return Verdict(Decision.UNKNOWN, reason, score, threshold, int(verifier.people[rival]))
