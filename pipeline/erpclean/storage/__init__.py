"""The `Source` protocol, the work directory, slices and secret-column masking."""
