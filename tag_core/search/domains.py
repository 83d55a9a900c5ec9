"""The domains under which an address is found and counted."""

from functools import lru_cache

from tag_core.graph.identity.vocabulary import REGISTRY_LEVELS


def domain_of(address: str) -> str:
    return address.rpartition("@")[2] if "@" in address else ""


def is_ending(domain: str) -> bool:
    """Whether this is only what many domains end in, such as org or co.uk."""
    first, _, rest = domain.partition(".")
    return not rest or (len(rest) == 2 and first in REGISTRY_LEVELS)


@lru_cache(maxsize=1 << 18)
def domains_of(address: str) -> tuple[str, ...]:
    """
    >>> domains_of("ann@mail.example.co.uk")
    ('mail.example.co.uk', 'example.co.uk')
    """
    if not (domain := domain_of(address)):
        return ()
    labels = domain.split(".")[-10:]
    above = (".".join(labels[start:]) for start in range(1, len(labels)))
    return domain, *(name for name in above if not is_ending(name))
