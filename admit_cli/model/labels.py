"""The outcome column: which labels mean admitted."""

import math
import re
from typing import Literal, NamedTuple

from admit_cli.model.spelling import fold
from admit_cli.model.values import GAP_WORDS, Notation, sheet_error
from admit_cli.support.arrays import Array
from admit_cli.support.notices import Unusable
from admit_cli.support.phrases import listing, quoted

OUTCOME_NAMES = frozenset(
    {
        "admit", "admitted", "admission", "accept", "accepted", "acceptance", "decision",
        "outcome", "result", "status", "passed", "label", "target", "y", "chance of admit",
        "chance", "probability",
    }
)  # fmt: skip
_YES = {"1", "yes", "y", "true", "admitted", "admit", "accepted", "accept", "pass", "passed"}
_NO = {
    "0", "-1", "no", "n", "false", "rejected", "reject", "declined", "decline", "denied", "deny",
    "fail", "failed",
}  # fmt: skip
_REJECTION = re.compile(r"reject|den(y|ied|ial)|declin|fail|refus|unsuccessful|\bnot[ _-]?a")


_FAVOURED = re.compile(r"offered|selected|successful|chosen|approved|placed|eligible|qualified")
_UNDECIDED = re.compile(
    r"((app(lication)?|decision) )?(pending|withdr[ae]wn?|withdrawal|incomplete|cancell?ed"
    r"|undecided|no decision|not (yet|decided|reviewed)|(in|under) review)(\b.*)?"
)
LEFT_OUT = -1.0  # As an outcome: the row has a label, but one that counts for neither side.
BARE_YES = {"1", "yes", "y", "true"}
_ADMISSION = re.compile(r"admi[ts]|accept|offer|reject|chance|probability")


def is_outcome_name(name: str) -> bool:
    return fold(name.replace("_", " ")) in OUTCOME_NAMES


def names_rejection(name: str) -> bool:
    """Under such a name, 1 and yes may mean that the applicant was turned down."""
    return bool(_REJECTION.search(fold(name)))


def known_meaning(label: str) -> float | None:
    """1 or 0 for a label that needs no explaining."""
    key = fold(label)
    if (denied := negated(key)) is not None:
        if denied in _YES or _FAVOURED.fullmatch(denied):
            return 0.0
        return 1.0 if names_rejection(denied) or denied in _NO else None
    return 1.0 if key in _YES else 0.0 if key in _NO else None


def is_undecided(label: str) -> bool:
    return bool(_UNDECIDED.fullmatch(fold(label)))


def negated(label: str) -> str | None:
    """The `x` of `Not X`."""
    key = fold(label)
    return key[4:] if key[:4] in ("not ", "not_", "not-") else None


def is_blank_label(label: str, notation: Notation) -> bool:
    # A gap code of 0 is meant for the scores; it must not wipe out the rejections.
    marked = notation.marks_gap(label) and fold(label) not in ("0", "1")
    return marked or fold(label) in GAP_WORDS


class Wording(NamedTuple):
    """How the outcome is spoken of."""

    yes: str = "admitted"
    no: str = "rejected"
    event: str = "admission"  # The chance of ...
    tally: str = "admissions"  # Expected ...


class Outcome(NamedTuple):
    """The outcome column, and what each of its labels means."""

    column: str
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    # What a blank means, and what a label that is not listed means, where the user said.
    blank: Literal["negative", "skip"] | None = None
    others: Literal["negative", "skip"] | None = None
    out_of: tuple[str, ...] = ()  # The column holds counts, out of the sum of these.

    @property
    def is_chance(self) -> bool:
        """The outcomes are fractions, not two classes."""
        return not self.positive

    @property
    def is_counted(self) -> bool:
        """Its sum is a number of applicants."""
        return bool(self.positive or self.out_of)

    @property
    def words(self) -> Wording:
        """An outcome that is not admission goes by its own name, or by its label."""
        labels = [label for label in self.positive if fold(label) not in BARE_YES]
        is_generic = is_outcome_name(self.column)
        says_nothing = is_generic and all(len(label) < 3 for label in labels)
        if says_nothing or any(_ADMISSION.search(fold(text)) for text in (self.column, *labels)):
            return Wording()
        name = "/".join(labels) or self.column
        if labels and not is_generic:
            name = f"{self.column}={name}"
        return Wording(name, f"not {name}", f'"{name}"', f'cases of "{name}"')

    def read(self, label: str, notation: Notation) -> float:
        """1, 0 or a chance; NaN for a blank; or LEFT_OUT."""
        for meaning, labels in (1.0, self.positive), (0.0, self.negative):
            if fold(label) in map(fold, labels):
                return meaning
        if is_blank_label(label, notation.of(self.column)):
            return 0.0 if self.blank == "negative" else math.nan
        if error := sheet_error(label):
            raise Unusable(f"{self.column} {quoted(label)} {error}")
        if self.others == "skip" or is_undecided(label):
            return LEFT_OUT
        if self.others:
            return 0.0
        if self.is_chance and (amount := notation.amount(label)):
            if 0 <= (chance := as_chance(*amount)) <= 1:
                return chance
        elif self._is_plain and (known := known_meaning(label)) is not None:
            return known
        listed = listing(self.positive + self.negative, joiner="or")
        expected = "a chance from 0 to 1" if self.is_chance else f"one of {listed}"
        raise Unusable(f"{self.column} is {quoted(label)}, which is not {expected}")

    @property
    def _is_plain(self) -> bool:
        """Then `yes` can be read for `1`. For a model trained on 1 and 2 it cannot."""
        return (
            all(known_meaning(yes) == 1 for yes in self.positive)
            and all(known_meaning(no) == 0 for no in self.negative)
            and not names_rejection(self.column)
        )


def as_chance[Value: (float, Array)](value: Value, unit: str) -> Value:
    return value / 100 if unit == "%" else value
