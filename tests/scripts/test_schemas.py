"""The decoding `attested`."""

import eventlm


def test_an_event_is_attested_by_its_documents(scripts):
    assert scripts.documents(eventlm.Event("shipped", "dealer", "engine")) == 24
    assert scripts.documents(eventlm.Event("shipped", "engine", "dealer")) == 0


def test_a_schema_is_of_attested_events_in_the_corpuss_order(scripts):
    def latest_first(story, events):
        return [100 * (event.verb == "shipped") for event in events]

    def schema(*seed, events=2):
        return [str(each) for each in scripts.schema([eventlm.Event(*seed)], events, latest_first)]

    assert schema("delivered", "farmer", "engine")[1:] == ["dealer shipped engine"]
    whole = schema("delivered", "farmer", "engine", events=9)
    assert len(whole) == 4 and whole[0] in ("mechanic repaired engine", "mechanic mended engine")
    assert len(schema("filed", "builder", "permit")) == 1  # approved or rejected, and not both
    assert schema("shipped", "dealer", "engine") == schema("kneaded", "baker", "dough") == []


def test_in_news_a_schema_takes_what_lies_ahead_and_not_the_background(built):
    news = (
        f"The judge convicted the thief on day {n}. The thief had robbed the judge. The judge "
        + ("will sentence the thief." if n % 3 else "has sentenced the thief.")
        for n in range(15)
    )
    seed = [eventlm.Event("convicted", "judge", "thief")]
    schema = built({"text": text} for text in news).schema(
        seed, 3, lambda _, events: [0] * len(events)
    )
    assert list(map(str, schema)) == ["judge sentenced thief"]
