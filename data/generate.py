"""Write the synthetic example files. No row describes a real person.

Run from the top of the project: python data/generate.py
"""

import csv
import math
import random
from collections.abc import Iterator
from pathlib import Path

Row = list[object]
TOP = Path(__file__).resolve().parents[1]


# Only random() is promised to repeat across Python versions, so all else is built on it.
def uniform(rng: random.Random, low: float, high: float) -> float:
    return low + (high - low) * rng.random()


def bell(rng: random.Random, low: float, high: float) -> float:
    return sum(uniform(rng, low, high) for _ in range(3)) / 3


def pick(rng: random.Random, items: list[str]) -> str:
    return items[int(rng.random() * len(items))]


def decide(rng: random.Random, log_odds: float) -> int:
    return int(rng.random() < 1 / (1 + math.exp(-log_odds)))


def two_scores(rng: random.Random) -> tuple[float, float]:
    return round(uniform(rng, 30, 100), 1), round(uniform(rng, 30, 100), 1)


def exams(rng: random.Random) -> Iterator[Row]:
    """Two exams and a straight boundary."""
    yield ["exam1", "exam2", "admitted"]
    for _ in range(100):
        first, second = two_scores(rng)
        yield [first, second, decide(rng, 0.15 * (first + second - 123))]


def new_applicants(rng: random.Random) -> Iterator[Row]:
    """The same exams, with no outcome yet."""
    yield ["id", "campus", "exam1", "exam2"]
    for number in range(1, 31):
        yield [f"{number:03}", pick(rng, ["north", "south"]), *two_scores(rng)]


def curved(rng: random.Random) -> Iterator[Row]:
    """A strong exam cannot make up for a weak one."""
    yield ["exam1", "exam2", "admitted"]
    for _ in range(200):
        first, second = two_scores(rng)
        yield [
            first,
            second,
            decide(rng, ((first - 38) * (second - 38) - 420) / 70 - 0.002 * (first - second) ** 2),
        ]


def export(rng: random.Random) -> Iterator[Row]:
    """As an admissions system gives it: ids, text columns and an optional test."""
    programmes = {"Arts": 0.4, "Engineering": -0.7, "Law": -0.3, "Science": 0.0}
    yield ["applicant_id", "programme", "region", "gpa", "test_score", "interview", "decision"]
    for number in range(1, 601):
        programme, region = pick(rng, list(programmes)), pick(rng, ["APAC", "EU", "NA"])
        gpa, interview = round(bell(rng, 2.2, 4.0), 2), round(bell(rng, 20, 100))
        test = round(bell(rng, 900, 1500) + 100 * (gpa - 3.1), -1) if rng.random() < 0.7 else None
        log_odds = 3 * (gpa - 3.2) + 0.06 * (interview - 60) + programmes[programme]
        log_odds += -0.4 if test is None else 0.006 * (test - 1200)
        decision = "Admitted" if decide(rng, log_odds) else "Rejected"
        yield [f"A{number:05}", programme, region, gpa, test and int(test), interview, decision]


def colleges(rng: random.Random) -> Iterator[Row]:
    """Each college has its own bar and its own regard for the test, and policy drifts."""
    bars = {"Alder": -1.9, "Birch": -0.9, "Cedar": -0.3, "Elm": 0.4, "Hazel": 1.1, "Maple": 2.2}
    regard = {name: uniform(rng, 0.5, 1.6) for name in bars}
    yield ["year", "college", "gpa", "sat", "decision"]
    for year in range(2019, 2027):
        shared = uniform(rng, -0.5, 0.35)
        bars = {name: bar + shared + uniform(rng, -0.2, 0.2) for name, bar in bars.items()}
        for _ in range(400):
            college, gpa = pick(rng, list(bars)), round(bell(rng, 2.6, 4.0), 2)
            sat = int(round(bell(rng, 1000, 1500) + 140 * (gpa - 3.3), -1))
            log_odds = bars[college] + 3.5 * (gpa - 3.3)
            log_odds += 1.6 * regard[college] * math.tanh((sat - 1250) / 70)
            yield [year, college, gpa, sat, "Admitted" if decide(rng, log_odds) else "Rejected"]


FILES = {
    "data/exams.csv": (exams, 7),
    "admit_cli/examples/exams.csv": (exams, 7),  # The copy that `admit demo` uses.
    "data/new_applicants.csv": (new_applicants, 2),
    "data/curved.csv": (curved, 3),
    "data/export.csv": (export, 4),
    "data/colleges.csv": (colleges, 5),
}


def write_all(top: Path) -> None:
    for name, (rows, seed) in FILES.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        with (top / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows(rows(random.Random(seed)))


if __name__ == "__main__":
    write_all(TOP)
