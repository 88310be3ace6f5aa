"""Whether a noun names a person, a group or a thing, and the gender of a noun or a first name."""

import re
from functools import lru_cache
from typing import Literal

Gender = Literal["male", "female"]
Animacy = Literal["person", "group", "thing"]

CACHED_WORDS = 50_000
OBJECT_FORMS = {"i": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
SUBJECT_FORMS = {word: subject for subject, word in OBJECT_FORMS.items()}
HONORIFICS = frozenset("mr mrs ms miss dr sir".split())
_MALE = frozenset(
    """mr mr. sir lord king prince emperor duke pope man boy gentleman guy lad fellow father dad
    papa son brother husband uncle nephew grandfather grandson boyfriend widower groom monk priest
    bishop master sheikh imam rabbi""".split()
)
_FEMALE = frozenset(
    """mrs mrs. ms ms. miss madam madame lady dame queen princess empress duchess woman girl mother
    mom mum mama daughter sister wife aunt niece grandmother granddaughter girlfriend widow bride
    nun actress waitress hostess heiress mistress maid""".split()
)
_PEOPLE = frozenset(
    """person people child kid baby infant teen youth adult friend colleague spouse parent cousin
    president resident student agent client patient correspondent opponent defendant assistant
    servant migrant immigrant applicant participant militant tenant accountant consultant assailant
    lieutenant sergeant captain colonel general admiral chief boss head chair mayor judge justice
    attorney counsel secretary deputy delegate candidate advocate diplomat democrat envoy aide
    official executive representative professional individual criminal rebel liberal conservative
    republican suspect victim witness convict inmate thief hostage pilot nurse coach cook chef guard
    cop police sheriff detective troop veteran athlete star champion hero host guest fan expert
    analyst critic architect poet scholar surgeon clerk citizen native editor author doctor nominee
    employee refugee detainee trustee dr dr. prof prof. sen sen. rep rep. gov gov. gen gen. lt. col.
    sgt. capt. rev rev. premier chancellor ambassador senator governor mentor enemy ally rival
    relative couple folk someone somebody anyone everyone dog cat horse""".split()
)
_GROUPS = frozenset(
    """company firm business corporation bank government administration party group team club crew
    army military force committee council commission board court jury panel union agency department
    ministry office organization organisation association family crowd band campaign congress senate
    parliament house school university college church community public staff media network
    foundation institute police""".split()
)
_DOER = re.compile(r".{2,}(er|[st]or|ist|ian|man|woman|person)")
_ENDS_LIKE_A_DOER = frozenset(
    """answer banner barrier beer border butter cancer career center chamber chapter character
    cluster computer container corner counter cover danger dinner disaster disorder encounter factor
    fever filter finger flower folder gender helicopter hunger indicator ladder laser layer letter
    list matter meter monitor motor murder number offer order paper newspaper poster powder power
    prayer quarter reactor remainder river rubber sector server shelter shoulder silver soccer
    summer thunder tower trailer transfer twitter water weather winter wonder anger manner waiver
    twist wrist checklist median other elevator generator tractor tanker""".split()
)
# Any other name takes the gender of its first pronoun.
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


@lru_cache(CACHED_WORDS)
def gender_of(lemma: str) -> Gender | None:
    if lemma in _FEMALE or lemma.endswith("woman"):
        return "female"
    return "male" if lemma in _MALE or (lemma.endswith("man") and lemma != "human") else None


def is_title(lemma: str) -> bool:
    """Known to name a person, where `animacy_of` would also guess from the ending."""
    return lemma in _PEOPLE or lemma in _MALE or lemma in _FEMALE


@lru_cache(CACHED_WORDS)
def animacy_of(lemma: str) -> Animacy:
    if lemma in _GROUPS:
        return "group"
    is_person = is_title(lemma) or (_DOER.fullmatch(lemma) and lemma not in _ENDS_LIKE_A_DOER)
    return "person" if is_person else "thing"
