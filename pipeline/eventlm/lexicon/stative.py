"""Verbs that tell of no happening, in any subject's texts."""

# A state of mind, a relation, or a phase of another event.
STATIVE = frozenset(
    """think know believe want need like feel realize realise understand consider expect hope
    suppose assume imagine remember wonder worry fear prefer wish love focus view regard
    plan decide try attempt manage allow let cause continue begin intend tend help use
    seem appear become remain mean include contain involve base lead follow happen occur
    prevail exist live result require depend consist belong comprise depict own""".split()
)
# In the passive, these describe a thing: "is located in".
STATIVE_PASSIVE = frozenset(
    """locate situate equip employ register license certify certificate rate design
    operate compose relate associate engage title entitle""".split()
)
# With no object, these only introduce what was said. "Add the flour" is an event.
REPORTING = frozenset(
    """say tell add note state report describe explain suggest argue claim insist point stress
    indicate cite quote mention acknowledge assert accord reiterate express emphasize emphasise
    allege remark show""".split()
)
# These say nothing without an object, a place or a particle: "then I was done".
LIGHT = frozenset("do get go come make take give put keep start finish end".split())
