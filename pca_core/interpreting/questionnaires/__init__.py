"""Adequacy, loadings and reliability, as a questionnaire's are reported."""
