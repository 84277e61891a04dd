"""From raw scores to confidences that mean what they say, and the default threshold."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from soie.extractor import calibrate, log_odds
from soie.scoring.exact import Outcome, best_score

PRIOR = 2.0
"""Pulls the fit towards leaving scores alone, so that a small dev set cannot give a wild one."""


def fit_calibration(outcomes: Sequence[Outcome]) -> tuple[tuple[float, float], float]:
    """Platt scaling of raw scores to the chance of an exact match, and the threshold with the best F1."""
    pairs = [(log_odds(o.predicted.confidence), 1 if o.gold else -1) for o in outcomes if o.predicted]
    scores, signs = np.array(pairs).reshape(-1, 2).T

    def loss(line: np.ndarray) -> float:
        return np.logaddexp(0, -signs * (line[0] * scores + line[1])).sum() + PRIOR * ((line - [1, 0]) ** 2).sum()

    slope, intercept = minimize(loss, [1, 0], bounds=[(0.1, None), (None, None)]).x.round(4).tolist()
    return (slope, intercept), calibrate(best_score(outcomes).threshold, slope, intercept)
