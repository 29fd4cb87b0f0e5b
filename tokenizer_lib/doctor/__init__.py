"""Find what is wrong with a setup or a tokenizer, and say how to fix it."""

from tokenizer_lib.doctor.diagnosis import diagnose
from tokenizer_lib.doctor.findings import Finding, Severity

__all__ = ["Finding", "Severity", "diagnose"]
