"""The outcome column: which labels mean admitted."""

import re
from typing import NamedTuple

from admit_cli.model.values import GAP_WORDS, Notation, fold

OUTCOME_NAMES = frozenset(
    {
        "admit", "admitted", "admission", "accept", "accepted", "acceptance", "decision",
        "outcome", "result", "status", "passed", "label", "target", "y", "chance of admit",
    }
)  # fmt: skip
_YES = {"1", "yes", "y", "true", "admitted", "admit", "accepted", "accept", "pass", "passed"}
_NO = {
    "0", "-1", "no", "n", "false", "rejected", "reject", "declined", "decline", "denied", "deny",
    "fail", "failed",
}  # fmt: skip
_REJECTION = re.compile(r"reject|den(y|ied|ial)|declin|fail|refus|unsuccessful|\bnot[ _-]?a")


def is_outcome_name(name: str) -> bool:
    return fold(name.replace("_", " ")) in OUTCOME_NAMES


def names_rejection(name: str) -> bool:
    """Under such a name, 1 and yes may mean that the applicant was turned down."""
    return bool(_REJECTION.search(fold(name)))


def known_meaning(label: str) -> float | None:
    """1 or 0 for a label that needs no explaining."""
    key = fold(label)
    return 1.0 if key in _YES else 0.0 if key in _NO else None


def negated(label: str) -> str | None:
    """The `x` of `Not X`."""
    key = fold(label)
    return key[4:] if key[:4] in ("not ", "not_", "not-") else None


def is_blank_label(label: str, notation: Notation) -> bool:
    # --na 0 is meant for the scores; it must not wipe out the rejections.
    marked = notation.marks_gap(label) and fold(label) not in ("0", "1")
    return marked or fold(label) in GAP_WORDS


class Outcome(NamedTuple):
    column: str
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    # "negative" or "skip", where the user said what a blank means.
    blank: str | None = None

    @property
    def is_chance(self) -> bool:
        """The outcomes are fractions, not two classes."""
        return not self.positive

    def trained_meaning(self, label: str) -> float | None:
        for meaning, labels in (1.0, self.positive), (0.0, self.negative):
            if fold(label) in map(fold, labels):
                return meaning
        return None

    def meaning(self, label: str) -> float | None:
        """Also reads `yes` for a model trained on `1`, but not for one trained on 1 and 2."""
        plain = all(known_meaning(yes) == 1 for yes in self.positive) and all(
            known_meaning(no) == 0 or negated(no) for no in self.negative
        )
        plain = plain and not names_rejection(self.column)
        trained = self.trained_meaning(label)
        return known_meaning(label) if trained is None and plain else trained
