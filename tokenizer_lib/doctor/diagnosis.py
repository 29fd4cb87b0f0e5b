"""Open a setup's tokenizer, run it, and put every rule to the result."""

import os
from collections.abc import Mapping
from typing import Any

from tokenizer_lib.doctor.exam import Exam
from tokenizer_lib.doctor.findings import SEVERITIES, Finding
from tokenizer_lib.doctor.rules import RULES
from tokenizer_lib.doctor.rules.files import vocabulary_missing
from tokenizer_lib.errors import LoadError
from tokenizer_lib.loading import open_tokenizer, owner_recipe
from tokenizer_lib.recipes import Recipe
from tokenizer_lib.setups import VERSION, Setup
from tokenizer_lib.tokenizer import Tokenizer

Subject = Setup | Mapping[str, Any] | Tokenizer | str | os.PathLike[str]


def diagnose(subject: Subject, *, recipe: Recipe | None = None) -> list[Finding]:
    """What is wrong with a setup or a tokenizer, gravest first.

    The setup's tokenizer may be a path on this computer. For a stranger's setup pass `recipe`,
    which then stands for it. What cannot be loaded at all raises `PlaygroundError`.
    """
    if isinstance(subject, Tokenizer):
        recipe = subject.recipe
        tokens = [dict(token) for token in recipe.add_tokens]
        subject = Setup(recipe.spec, dict(recipe.load), tokens, recipe.loader)
    elif isinstance(subject, str | os.PathLike):
        recipe = recipe or owner_recipe(subject)
        subject = Setup(os.fspath(subject))
    elif not isinstance(subject, Setup):
        is_bare = isinstance(subject, Mapping) and "version" not in subject
        subject = Setup.from_dict({"version": VERSION, **subject} if is_bare else subject)
    recipe = (recipe or owner_recipe(subject.tokenizer)).configured(subject)
    try:
        tokenizer = open_tokenizer(recipe)
    except LoadError as error:
        if finding := vocabulary_missing(error, recipe):
            return [finding]
        raise
    return examine(subject, tokenizer)


def examine(setup: Setup, tokenizer: Tokenizer) -> list[Finding]:
    """`diagnose`, for a tokenizer that was opened with the setup's load options."""
    return findings_of(Exam(setup, tokenizer))


def findings_of(exam: Exam) -> list[Finding]:
    findings = [finding for rule in RULES for finding in rule(exam)]
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))
