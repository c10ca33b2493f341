"""Groups that the rows form by themselves, and the heat map."""
