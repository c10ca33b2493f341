"""Box plots by group."""

from pca_ui.state.study import Study


def panel(study: Study) -> None:
    raise NotImplementedError
