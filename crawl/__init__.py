"""The web to sentences that mention a subject."""
