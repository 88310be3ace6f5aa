"""Prepositions and particles."""

ANY_PREPOSITION = frozenset(
    """about above across after against along amid among around as at before behind below beside
    between beyond but by despite down during for from in including inside into like near of on
    onto outside over since than through throughout to toward towards under until up upon via with
    within without""".split()
)
PARTICLES = frozenset("out off away back apart aside together forward up down over".split())
# With the next word, each of these is one preposition that "of" or "to" would misname.
OPENERS = frozenset("because instead due prior ahead regardless thanks contrary next".split())
