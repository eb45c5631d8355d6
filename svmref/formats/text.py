"""Text from users' files and solvers, made safe to print."""


def printable(text: str, keep: str = "\n\t") -> str:
    """With control characters escaped, but for those to keep. Terminals act on them, and XML forbids them."""
    if "\n" in keep:
        text = text.replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)
