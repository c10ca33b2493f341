"""Rotating, naming and reversing a study's components."""

from pca_ui.state.study import Study


def rotating(study: Study, method: str | None) -> Study:
    """With the kept components rotated by `method`, or with no rotation."""
    kept, before = study.kept, study.recipe.rotation
    kaiser = before.kaiser if before else study.view.kaiser
    rotation = {"method": method, "components": kept, "kaiser": kaiser} if method else None
    return study.with_choices(rotation=rotation).with_view(
        components=kept, target=None, kaiser=kaiser
    )


def normalising(study: Study, kaiser: bool) -> Study:
    rotation = study.recipe.rotation
    return study.with_choices(rotation=rotation and rotation.replace(kaiser=kaiser))


def naming(study: Study, position: int, name: str) -> Study:
    names = dict(enumerate(study.recipe.component_names)) | {position: name}
    return study.with_choices(component_names=[names.get(i, "") for i in range(max(names) + 1)])


def reversing(study: Study, position: int, wanted: bool) -> Study:
    others = [x for x in study.recipe.reversed_components if x != position]
    return study.with_choices(reversed_components=[*others, position] if wanted else others)
