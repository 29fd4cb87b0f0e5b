"""`check`: the doctor for a terminal, and for a model repository's CI."""

import argparse
import json
import sys
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tokenizer_lib.errors import InputError, PlaygroundError

if TYPE_CHECKING:
    from tokenizer_lib.doctor.findings import Evidence, Finding
    from tokenizer_lib.setups import Setup

_WIDTH = 96
_INDENT = "    "


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        metavar="TOKENIZER_OR_SETUP.json",
        help="a name, a Hub ID, a folder, a tokenizer's file, or a setup file",
    )
    parser.add_argument(
        "--text",
        action="append",
        metavar="T",
        help="a text to check in place of the setup's own or the built-in probes; may be repeated",
    )
    parser.add_argument("--json", action="store_true", help="print the findings as a JSON list")
    parser.add_argument("--strict", action="store_true", help="exit with 1 on warnings too")
    parser.epilog = "Exits with 0 if there is no error, 1 if there is, and 2 if it cannot run."


def run(arguments: argparse.Namespace) -> int:
    from tokenizer_lib.doctor import diagnose

    try:
        setup = _read_subject(arguments.subject)
        if arguments.text:
            setup = _with_texts(setup, arguments.text)
        findings = diagnose(setup)
    except PlaygroundError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if arguments.json:
        print(json.dumps([finding.to_dict() for finding in findings], indent=2))
    else:
        # A terminal that cannot show a character gets its escape.
        encoding = sys.stdout.encoding or "utf-8"
        print(_report(setup, findings).encode(encoding, "backslashreplace").decode(encoding))
    failing = ("error", "warning") if arguments.strict else ("error",)
    return int(any(finding.severity in failing for finding in findings))


def _read_subject(subject: str) -> "Setup":
    from tokenizer_lib.limits import MAX_UPLOAD_BYTES, check_limit
    from tokenizer_lib.recipes import CONFIG_FILES
    from tokenizer_lib.setups import Setup
    from tokenizer_lib.text_files import decode_text, parse_json

    path = Path(subject)
    if path.suffix.lower() != ".json" or path.is_dir():
        return Setup(subject)
    try:
        check_limit(path.stat().st_size, MAX_UPLOAD_BYTES, subject, "bytes")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{subject} cannot be read: {error.strerror}.") from None
    if path.name in CONFIG_FILES:
        return Setup(str(path.resolve().parent))
    data = parse_json(decode_text(content, subject)[0], subject)
    if isinstance(data, dict) and "model" in data and "tokenizer" not in data:
        return Setup(subject)
    setup = Setup.from_dict(data)
    # A setup that lies in a repository names its tokenizer from where it lies.
    beside = path.parent / setup.tokenizer
    is_beside = setup.tokenizer.startswith(".") or not Path(setup.tokenizer).exists()
    return (
        replace(setup, tokenizer=str(beside.resolve())) if is_beside and beside.exists() else setup
    )


def _with_texts(setup: "Setup", texts: list[str]) -> "Setup":
    if setup.messages:
        return replace(setup, messages=[{"role": "user", "content": text} for text in texts])
    as_words = setup.call.get("is_split_into_words")
    pairs = setup.pairs if len(setup.pairs) == len(texts) else []
    return replace(setup, texts=[text.split() if as_words else text for text in texts], pairs=pairs)


def _report(setup: "Setup", findings: list["Finding"]) -> str:
    from tokenizer_lib.doctor.findings import tally

    blocks = []
    for finding in findings:
        lines = [
            *textwrap.wrap(finding.message, _WIDTH, break_on_hyphens=False),
            *map(_evidence_line, finding.evidence),
        ]
        if finding.severity != "note":
            lines += ["", finding.fix]
        body = textwrap.indent("\n".join(lines), _INDENT)
        blocks.append(f"{finding.severity} [{finding.code}] {finding.title}\n{body}")
    probed = "" if setup.texts or setup.messages else ", on the built-in probes"
    return "\n\n".join([*blocks, f"{setup.tokenizer}: {tally(findings) or 'no findings'}{probed}."])


def _evidence_line(evidence: "Evidence") -> str:
    from tokenizer_lib.doctor.findings import visible

    tokens = [
        ("»{}:{}«" if index in evidence.marked else "{}:{}").format(visible(piece), token_id)
        for index, (piece, token_id) in enumerate(zip(evidence.pieces, evidence.ids, strict=True))
    ]
    shown = ["…"] * evidence.follows + tokens + ["…"] * evidence.continues
    return f"{evidence.label}: {' '.join(shown)}"
