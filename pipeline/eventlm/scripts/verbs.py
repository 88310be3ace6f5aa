"""Verbs that report or relate, and so would be a step of every script."""

from eventlm.extraction.arguments import AUXILIARIES

_LIGHT = "be have do get go come make take give put let use keep receive provide"
_SPEECH = """say tell call ask add note state write speak talk describe explain suggest argue claim
    insist point stress indicate cite quote urge warn mention acknowledge declare assert maintain
    accord reply respond repeat reiterate express emphasize emphasise allege remark"""
_THOUGHT = """think know believe want need like see look feel hear learn realize realise understand
    consider expect hope suppose assume imagine remember forget notice wonder worry fear prefer
    wish love focus view regard"""
_CONTROL = """plan decide agree refuse threaten try attempt manage fail force help allow cause
    continue begin start intend tend seek promise pledge vow"""
_RELATION = "seem appear become remain mean include contain involve base show lead follow happen"
EMPTY_VERBS = frozenset(
    [*AUXILIARIES, *" ".join([_LIGHT, _SPEECH, _THOUGHT, _CONTROL, _RELATION]).split()]
)
