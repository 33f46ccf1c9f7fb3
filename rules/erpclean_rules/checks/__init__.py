"""The check protocol, the rule catalogue and findings."""
