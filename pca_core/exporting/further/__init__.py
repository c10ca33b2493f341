"""Results beyond the components themselves. Each is one Request, listed in `catalogue`."""
