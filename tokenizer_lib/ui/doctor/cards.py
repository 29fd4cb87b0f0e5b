"""Findings and their evidence as HTML."""

from collections.abc import Sequence

from tokenizer_lib.doctor.effects import Effect
from tokenizer_lib.doctor.findings import Evidence, Finding
from tokenizer_lib.drawing.text import line_html
from tokenizer_lib.ui.notices import escape

_LONGEST_PIECE = 40


def piece_html(piece: str) -> str:
    return line_html(piece, _LONGEST_PIECE)


def evidence_html(rows: Sequence[Evidence]) -> str:
    return f'<div class="doctor-evidence">{"".join(map(_row_html, rows))}</div>' if rows else ""


def _row_html(evidence: Evidence) -> str:
    chips = []
    for index, (piece, token_id) in enumerate(zip(evidence.pieces, evidence.ids, strict=True)):
        tag = "mark" if index in evidence.marked else "span"
        chips.append(f'<{tag} class="t" data-id="{token_id}">{piece_html(piece)}</{tag}>')
    more = '<span class="more"> … </span>'
    tokens = more * evidence.follows + "".join(chips) + more * evidence.continues
    tokens = tokens or '<span class="more">no tokens</span>'
    return f'<span>{escape(evidence.label)}</span><div class="tokens with-ids">{tokens}</div>'


def finding_html(finding: Finding) -> str:
    return (
        f'<section class="doctor-finding {finding.severity}" data-code="{finding.code}">'
        f'<header><span class="severity">{finding.severity}</span> <b>{escape(finding.title)}</b> '
        f"<code>{finding.code}</code></header>"
        f"<p>{escape(finding.message)}</p>{evidence_html(finding.evidence)}</section>"
    )


def effect_html(heading: str, effect: Effect) -> str:
    outcome = (
        f"The IDs stay the same: {effect.after}."
        if effect.is_same
        else f"Before: {effect.before}. After: {effect.after}."
    )
    evidence = evidence_html(effect.evidence[-1:] if effect.is_same else effect.evidence)
    return (
        f'<section class="doctor-finding effect" role="status"><header><b>{escape(heading)}</b>'
        f"</header><p>{escape(outcome)}</p>{evidence}</section>"
    )


def verdict_html(headline: str, detail: str, tone: str) -> str:
    return (
        f'<p class="doctor-verdict {tone}" data-testid="verdict"><b>{escape(headline)}</b> '
        f"<span>{escape(detail)}</span></p>"
    )
