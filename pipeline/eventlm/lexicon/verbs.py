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
# Verbs that nearly always have an object. So "check oil" is an order, where "oil leak" is none,
# and "filter replaced" is passive, where "engine failed" is not.
TRANSITIVE = SUFFERED | frozenset(
    """add adjust administer admit align apply approve assign attach bake beat blend boil brush
    calibrate cancel charge check chop clean clear click coat combine complete connect contact cook
    cover cut damage deliver deny dice discard discharge disconnect drain enter escalate examine
    fill find fix flush fold fry garnish give grate grease grill heat hold hospitalize identify
    inform injure insert inspect install issue jail lift lubricate make mash measure melt mix
    notify obtain order peel perform place pour prescribe press provide pull push put receive refer
    refill refund reinstall reject repair replace report request require reset resolve restore
    return review rinse roast rub scrub season secure select send sentence serve service set slice
    soak spread sprinkle stir strain submit take test tighten toss transfer transport treat trim
    update use verify wash wear whisk wipe wound wrap""".split()
)
