"""The verb behind a nominalisation: "landing" gives "land", and "loss" gives "lose"."""

from collections.abc import Callable

# Endings, and what replaces each. The first that gives a real verb is taken.
_SUFFIXES = [
    (suffix, replacements.split(","))
    for suffix, replacements in (
        ("ification", "ify"),
        ("isition", "ire"),
        ("ation", "ate,e,"),
        ("uction", "uce,uct"),
        ("ption", "pt,be"),
        ("mission", "mit"),
        ("ssion", "ss"),
        ("nsion", "nd"),
        ("sion", "de,se"),
        ("tion", "te,t"),
        ("ment", ""),
        ("ance", ",e"),
        ("ure", "e,"),
        ("ery", "er,"),
        ("al", "e,"),
    )
]
_IRREGULAR = dict(
    pair.split(":")
    for pair in """loss:lose death:die sale:sell theft:steal flight:fly descent:descend
    destruction:destroy robbery:rob takeoff:take_off takeover:take_over shutdown:shut_down
    breakdown:break_down touchdown:touch_down departure:depart denial:deny burial:bury
    acquittal:acquit expulsion:expel merger:merge ouster:oust bath:bathe choice:choose
    reception:receive intervention:intervene recognition:recognize cancellation:cancel
    demolition:demolish abolition:abolish explanation:explain""".split()
)
# A noun spelt as its verb mostly names a thing ("the head of"), so the events are listed.
_AS_THEIR_VERBS = frozenset(
    """arrest attack assault ambush raid murder slaughter massacre rape capture release rescue
    escape defeat overthrow surrender retreat collapse crash launch purchase transfer return visit
    search review repeal veto boycott ban recall repair overhaul climb turn jump walk ride swim
    run nap shower look call test check stall approach roll hike stroll drink""".split()
)
# Without a light verb, "the search of" is an event and "the look of" is not.
ONLY_AFTER_A_LIGHT_VERB = frozenset(
    """turn jump walk ride swim run nap shower look call test check stall approach roll hike stroll
    drink bath choice flight decision""".split()
)
# These have an event's ending, but name a thing, a body, a state or what was said.
_NOT_EVENTS = frozenset(
    """government administration department statement document equipment apartment compartment
    environment movement management basement pavement element moment segment comment amendment
    argument judgment judgement instrument settlement establishment sentiment requirement
    commitment agreement organization organisation association corporation foundation
    federation nation station population generation information situation location relation
    reputation institution position constitution condition edition section direction question
    connection collection combination definition description impression expression possession
    profession session commission permission provision division vision version tension
    addition option portion intention motivation education exception perception reflection
    indication suggestion opposition proportion expectation variation limitation obligation
    regulation interpretation characterization representation allegation accusation
    illustration depiction imagination appreciation affection attention protection dimension
    confusion delegation congregation formation conversation composition importance finance
    balance distance instance substance insurance alliance ordinance entrance assistance
    guidance pressure pleasure measure feature picture nature signature figure fixture
    creature posture exposure mixture moisture texture procedure structure signal rival
    capital journal animal material metal total principal official original personal portal
    pedal mineral building meaning feeling beginning ending morning evening ceiling wedding
    clothing housing understanding standing setting bearing finding painting drawing writing
    reading rating ranking funding spending thinking being living following covering coating
    fitting tubing wiring lining opening listing holding offering saying teaching training
    warning timing spelling heading handling cowling fairing spring string thing king wing
    ring sibling blessing helping serving destination filing ruling saving passing accession
    mission appearance operation involvement embarrassment contention recession intersection
    meeting grocery battery mystery gallery scenery machinery""".split()
)


def verb_of(noun: str, is_verb: Callable[[str], bool]) -> str | None:
    """Its lemma, with its particle after a space if it has one."""
    if noun in _IRREGULAR:
        return _IRREGULAR[noun].replace("_", " ")
    if noun in _AS_THEIR_VERBS:
        return noun
    if noun in _NOT_EVENTS:
        return None
    stems = [
        noun.removesuffix(suffix) + each
        for suffix, replacements in _SUFFIXES
        if noun.endswith(suffix)
        for each in replacements
    ]
    if noun.endswith("ing"):
        stems = [noun[:-3], f"{noun[:-3]}e", noun[:-4]]
    return next((stem for stem in stems if len(stem) > 3 and is_verb(stem)), None)
