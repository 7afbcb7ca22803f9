"""Bring the document of an earlier format version up to the next."""

import re
from typing import Any

Document = dict[str, Any]
_WORKBOOK = re.compile(r"\.(xls.?|ods)$", re.IGNORECASE)


def _from_version_1(old: Document) -> Document:
    """Version 1 had one term for each coefficient, and kept the scaling with the columns."""
    file = old["origin"]["file"].partition(" (sheet ")[0]
    columns = {column["name"]: column for column in old["columns"]}

    def basis(name: str, level: str | None) -> Document:
        column = columns[name]
        if column["kind"] == "category":
            return {"kind": "Levels", "column": name, "codes": [column["levels"].index(level)]}
        if level is not None:
            return {"kind": "Gap", "column": name}
        scaling = {key: column[key] for key in ("centre", "scale", "fill")}
        return {"kind": "Linear", "column": name, **scaling}

    def feature(column: Document) -> Document:
        if column["kind"] == "category":
            return {**column, "kind": "CategoryColumn"}
        kept = {key: column[key] for key in ("name", "low", "high", "typical", "unit")}
        # It read a workbook's per cent cells as fractions.
        is_fraction = not column["unit"] and (column["high"] <= 2 or bool(_WORKBOOK.search(file)))
        has_gaps = column["fill"] is not None
        return {"kind": "NumberColumn", **kept, "has_gaps": has_gaps, "is_fraction": is_fraction}

    terms: list[Document] = []
    averages: list[float] = []
    for term, theta, mean in zip(
        old["terms"], old["theta"][1:], old["term_means"][1:], strict=True
    ):
        first, *_ = factors = [basis(name, term["level"]) for name in term["factors"]]
        previous = terms[-1]["factors"][0] if terms else {}
        if "codes" in first and first["column"] == previous.get("column"):
            previous["codes"] += first["codes"]
            averages[-1] += theta * mean
        else:
            terms.append({"kind": "Term", "factors": factors})
            averages.append(theta * mean)
    origin, summary, covariance = old["origin"], old["summary"], old["covariance"]
    return {
        "schema": {
            "kind": "Schema",
            "features": [feature(column) for column in columns.values()],
            "outcome": old["outcome"],
            "weight": origin["weight"],
            "extra_gaps": origin["extra_gaps"],
            "file_columns": origin["columns"],
        },
        "transform": {
            "kind": "Transform",
            "dense": [term for term in terms if "codes" not in term["factors"][0]],
            "indexed": [term for term in terms if "codes" in term["factors"][0]],
        },
        "theta": old["theta"],
        "covariance": covariance
        and {
            "kind": "Covariance",
            "border": {"shape": [len(old["theta"])] * 2, "bytes": covariance},
        },
        "averages": averages,
        "summary": {**summary, "file": origin["file"], "files": [file]},
    }


MIGRATIONS = {1: _from_version_1}
