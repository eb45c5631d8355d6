"""The checks through which every answer and every verdict must pass. See docs/trust.md."""
