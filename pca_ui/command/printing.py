"""Notes as lines of a terminal."""

from pca_core.base.notes import Caution, Notes


def listed(notes: Notes) -> str:
    return "".join(f"{'Check' if isinstance(n, Caution) else 'Note'}: {n}\n" for n in notes)
