"""Several files as one table. `bundle` packs them, and `combine.read_several` reads the pack."""
