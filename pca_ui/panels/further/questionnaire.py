"""Questionnaire."""

from pca_ui.state.study import Study


def panel(study: Study) -> None:
    raise NotImplementedError


def is_offered(study: Study) -> bool:
    return False
