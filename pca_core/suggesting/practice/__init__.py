"""Advice: what a field usually does with a table like this one."""

from pca_core.suggesting.practice.practices import PRACTICES, recognised_practice, usual_practice

__all__ = ["PRACTICES", "recognised_practice", "usual_practice"]
