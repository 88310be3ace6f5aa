import json

import pytest

STATUSES = {
    "unrealised": [
        ("The gunman tried to kill the judge.", "kill"),
        ("The board hopes to sell the factory.", "sell"),
        ("Unless the guard locks the gate, the dog will escape.", "locks escape"),
        ("If the bank raises rates, the firm loses money.", "raises loses"),
        ("Had the pilot seen the storm, she would have changed course.", "seen changed"),
        ("Did the senator take the money?", "take"),
        ("Has the jury reached a verdict?", "reached"),
        ("He almost won the race.", "won"),
        ("The wave nearly sank the boat.", "sank"),
        ("The captain should have warned the crew.", "warned"),
        ("The court may overturn the ruling and free the prisoner.", "overturn free"),
        ("The mayor called on residents to leave the town.", "leave"),
        ("Farmers fear that the frost killed the crop.", "killed"),
        ("The firm considered closing the plant.", "closing"),
        ("The clerk did not refuse to sign the form.", "sign"),
    ],
    "asserted": [
        ("The gunman tried to kill the judge.", "tried"),
        ("The crew managed to save the ship.", "save"),
        ("The workers began to repair the bridge.", "repair"),
        ("The flood forced the family to leave the farm.", "leave"),
        ("He did not hesitate to fire the cook.", "fire"),
        ("The teacher never fails to praise the pupils.", "praise"),
        ("The minister said that he took bribes.", "took"),
        ("The minister did not deny that he took bribes.", "took"),
        ("The guard did not know that the thief had copied the key.", "copied"),
        ("The court will free the man who stole the bread.", "stole"),
        ("The team lost the final and the owner will sell the club.", "lost"),
    ],
    "negated": [
        ("The minister denied that he took bribes.", "took"),
        ("The firm rejected claims that it dumped waste.", "dumped"),
        ("There is no evidence that he took bribes.", "took"),
        ("Inspectors found no proof that the plant leaked gas.", "leaked"),
        ("There is no proof the senator accepted gifts.", "accepted"),
        ("He falsely claimed that he won the race.", "won"),
        ("The paper wrongly reported that the singer had sold the house.", "sold"),
        ("It is not true that the coach hit the player.", "hit"),
        ("The crew did not manage to save the ship.", "save"),
        ("Nobody died.", "died"),
    ],
}


@pytest.mark.parametrize(
    ("status", "text", "verbs"), [(s, *case) for s, cases in STATUSES.items() for case in cases]
)
def test_status(mentions, status, text, verbs):
    found = {(m.verb, m.status) for m in mentions(text) if m.verb in verbs.split()}
    assert found == {(verb, status) for verb in verbs.split()}


@pytest.mark.parametrize(
    ("enabler", "status"),
    [
        ("If it rains", "unrealised"),
        ("Unless the wind drops", "unrealised"),
        ("Although it rained", "asserted"),
    ],
)
def test_an_imported_condition(cli, tmp_path, enabler, status):
    """The sentence is given without it, so that only the tool's mark can tell."""
    triple = f"0.9: (The club; cancels; the match)[enabler={enabler}]"
    (tmp_path / "t").write_text(f"The club cancels the match .\n{triple}\n")
    assert json.loads(cli("extract", tmp_path / "t", "--format", "ollie"))["status"] == status
