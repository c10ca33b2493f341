"""Groups that a column gives: their tests, boxes and outlines."""
