"""Cases for the doctor: a setup, and edits to a copy of its tokenizer's files."""

import json
from pathlib import Path

from support import MISTRAL, open_spec, shared


def read_cases(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def edited_copy(spec, edits, folder):
    for name, content in open_spec(spec).origin.files.items():
        (folder / name).write_bytes(content)
    for edit in edits:
        path = folder / edit["file"]
        if edit.get("delete"):
            path.unlink(missing_ok=True)
            continue
        data = place = json.loads(path.read_bytes()) if path.exists() else {}
        for key in edit["path"][:-1]:
            place = place[key]
        place[edit["path"][-1]] = edit["value"]
        path.write_text(json.dumps(data), encoding="utf-8")
    return str(folder)


def setup_of(case, folder):
    spec = case["setup"]["tokenizer"]
    if "file_edits" in case:
        spec = edited_copy(spec, case["file_edits"], folder)
    elif spec == MISTRAL:
        spec = str(shared(spec))
    else:
        open_spec(spec)
    return {"version": 1, **case["setup"], "tokenizer": spec}


def alarms(findings):
    return [(each.code, each.message) for each in findings if each.severity != "note"]
