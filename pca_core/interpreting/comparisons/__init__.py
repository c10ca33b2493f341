"""Two analyses side by side, and the trial of other choices."""
