"""The steps of a run, their order, and the publish transaction."""
