"""Prepare's list of steps. Each is a StepKind, registered in `listing.KINDS`."""
