"""Files beyond memory: the same fit, from summaries of their parts."""
