"""Classes of verbs that several rules share."""

BE = frozenset("be am are is was were being been 's 're 'm".split())
MODALS = frozenset("can ca could may might must ought shall should will wo 'll would".split())
AUXILIARIES = BE | MODALS | frozenset("have has had having 've 'd do does did doing dare".split())
# Only people do these, and what follows them is what was said or thought.
SPEECH = frozenset("say explain reply argue think believe recall insist claim".split())
# These are speech beside a quotation, but need not be elsewhere: "add the flour".
SAYING = SPEECH | frozenset(
    """add tell write tweet ask answer shout yell whisper cry declare note continue admit state
    testify warn respond remark exclaim post announce joke""".split()
)
# Light verbs, whose object names the event: "made a landing", "suffered a loss".
DOING = frozenset("make take do perform conduct execute complete carry stage commit".split())
UNDERGOING = frozenset("experience suffer sustain undergo have".split())
# Done to a person: "the man's arrest", where "the pilot's inspection" is done by one.
SUFFERED = frozenset(
    """arrest murder kill assassinate capture release rescue defeat overthrow oust convict acquit
    indict impeach execute dismiss remove expel deport detain elect appoint nominate confirm
    inaugurate suspend fire abduct kidnap imprison promote bury destroy""".split()
)
# Verbs of instructions. Many are nouns too, but "check oil" is an order, where "oil leak" is none.
COMMANDS = frozenset(
    """add adjust align apply attach bake beat blend boil brush calibrate cancel check chop clean
    clear click close coat combine complete connect cook cover cut dice discard disconnect drain
    enter fill find fix flush fold fry garnish give grate grease grill heat hold insert inspect
    install lift lubricate make mash melt mix open peel place pour press pull push put refill
    reinstall remove repair replace reset restart restore rinse roast rub scrub season secure select
    send serve set slice soak spread sprinkle stir strain take tighten toss trim use wash wear whisk
    wipe wrap""".split()
)
MOVING = frozenset("drop lower move roll slide start stop switch turn twist".split())
# With no object these are passive: "patient transferred" and "filter replaced", but not "engine
# failed". The second list is passive only of things: in "customer called", the customer calls.
TRANSITIVE = SUFFERED | frozenset(
    """adjust admit advise assign charge contact discharge examine hospitalize identify inform
    injure inspect install jail notify refer repair replace reset sentence test tighten transfer
    transport treat wound""".split()
)
DONE_TO_THINGS = (TRANSITIVE | COMMANDS) | frozenset(
    """administer approve call damage deliver deny escalate issue note observe obtain order pay
    perform prescribe provide receive refund reject report request require resolve return review
    service submit update verify""".split()
)
