"""Verbs that tell of no step, or only with their object."""

from eventlm.lexicon.verbs import AUXILIARIES

LIGHT = frozenset(
    """do get go come make take give put keep start finish call speak talk see hear look leave
    work""".split()
)
_REPORTING = """say tell add note state report describe explain suggest argue claim insist point
    stress indicate cite quote mention acknowledge assert accord reiterate express emphasize
    emphasise allege remark"""
_THOUGHT = """think know believe want need like feel realize realise understand consider expect hope
    suppose assume imagine remember wonder worry fear prefer wish love focus view regard"""
_CONTROL = "plan decide try attempt manage allow let cause continue begin intend tend help use"
_RELATION = """seem appear become remain mean include contain involve base show lead follow happen
    occur prevail exist live result require depend consist belong comprise depict"""
EMPTY = frozenset([*AUXILIARIES, *" ".join([_REPORTING, _THOUGHT, _CONTROL, _RELATION]).split()])
