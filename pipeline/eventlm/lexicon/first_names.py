"""Common first names that tell a gender. Any other name takes that of its first pronoun."""

MALE_NAMES = frozenset(
    """aaron abdul abraham adam ahmad ahmed alan albert alexander alfred ali andrew andy anthony
    antonio arthur ben benjamin bernard bernie bill billy bob bobby brad brandon brett brian bruce
    carl carlos charles charlie christopher chuck craig dan daniel dave david dennis dick donald
    doug douglas ed edward eric ernest francis francois frank fred frederick gary george gerald
    gordon greg gregory hans harold harry hassan henry howard hugh ian isaac ivan jack jacob jake
    james jared jason jeff jeffrey jeremy jerry jim jimmy joe joel johann john johnny jon jonathan
    jorge jose joseph josh joshua juan justin karl keith ken kenneth kevin kyle larry lawrence leo
    louis luis luke marco mario mark martin matt matthew michael miguel mike mitch mohamed mohammad
    mohammed muhammad nathan neil nicholas nick oliver omar oscar patrick paul pedro pete peter phil
    philip pierre ralph ray raymond richard rick rob robert rod roger ron ronald roy russell ryan
    samuel scott sean sergei simon stanley stephen steve steven ted theodore thomas tim timothy todd
    tom tommy tony victor vincent vladimir walter wayne william""".split()
)
FEMALE_NAMES = frozenset(
    """abigail alexandra alice alicia alison amanda amber amy ana andrea angela ann anna anne annie
    barbara beth betsy betty brenda carol caroline carolyn carrie catherine charlotte cheryl
    christina christine cindy claire clara cynthia debbie deborah diana diane donna doris dorothy
    eleanor elena eliza elizabeth ellen emily emma erin esther eva fatima fiona frances gloria grace
    hannah heather helen hillary irene isabel isabella jacqueline jane janet jeanne jen jennifer
    jenny jessica jill joan joanna joyce judith judy julia julie karen kate katherine kathleen kathy
    katie laura lauren linda lisa liz lori louise lucy lydia margaret maria marie marilyn martha
    mary maureen megan melanie melissa michelle molly monica nancy natalie nicole nina olga olivia
    pamela patricia paula rachel rebecca rita rosa rose ruth sally samantha sandra sara sarah sharon
    shirley sofia sophia sophie stephanie sue susan sylvia teresa theresa tina valerie vanessa
    victoria wendy""".split()
)
