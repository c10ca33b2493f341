"""Group differences."""

from pca_ui.state.study import Study


def panel(study: Study) -> None:
    raise NotImplementedError
