"""Each statistical claim, tried on simulated tables whose truth is known."""
