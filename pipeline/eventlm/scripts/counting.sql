-- From the views `mentions`, `sentences` and `inflections` to the tables of store.py.
-- A slot is a verb and the part that a participant has in it: "arrest/object", "vote/on".

-- Boilerplate, a wire story's copy or a much-quoted line counts only where it first appears.
CREATE TABLE repeated AS
SELECT document_number, sentence FROM (
    SELECT document_number, sentence, hash(lower(regexp_replace(text, '[^\pL\pN]', '', 'g'))) AS words
    FROM sentences WHERE length(text) >= getvariable('min_repeated_characters')
) QUALIFY document_number > min(document_number) OVER (PARTITION BY words);

-- Nouns and adjectives carry relations too, but have no past form and no passive.
CREATE TABLE verbs AS
SELECT coalesce(lemma, verb) AS lemma FROM mentions GROUP BY ALL
HAVING count(*) FILTER (passive OR (verb != mentions.lemma AND verb NOT LIKE '%s') OR source = 'sequence')
    >= 0.05 * count(*);

CREATE VIEW events AS
SELECT m.*, concat_ws(' ', coalesce(m.lemma, verb), particle) AS predicate
FROM mentions m ANTI JOIN repeated USING (document_number, sentence)
WHERE coalesce(m.lemma, verb) IN (FROM verbs) AND status != 'negated'
  AND NOT list_contains(getvariable('empty_verbs'), concat_ws(' ', coalesce(m.lemma, verb), particle));

-- A row for each participant of each mention. The passive is undone.
CREATE TABLE parts AS
SELECT * FROM (
    SELECT document_number, sentence, position, true AS is_subject,
        predicate || CASE WHEN passive THEN '/object' ELSE '/subject' END AS slot,
        coalesce(subject_head_lemma, subject_lemma, subject) AS participant,
        subject_kind AS kind, subject_referent AS referent, subject AS word, subject_start AS start,
        CASE WHEN subject_entity IS NULL THEN coalesce(subject_lemma, subject) ELSE subject_noun END AS noun,
        CASE WHEN coalesce(object_kind, 'noun') IN ('noun', 'other') THEN object
             WHEN object_kind IN ('name', 'pronoun') THEN object_noun END AS other,
        verb, lemma, preposition, passive, status, tense, verb_start, precedes, follows
    FROM events
    UNION ALL
    SELECT document_number, sentence, position, false,
        predicate || '/' || CASE WHEN passive AND preposition = 'by' THEN 'subject'
                                 ELSE coalesce(preposition, 'object') END,
        coalesce(object_head_lemma, object_lemma, object),
        object_kind, object_referent, object, object_start,
        CASE WHEN object_entity IS NULL THEN coalesce(object_lemma, object) ELSE object_noun END,
        CASE WHEN coalesce(subject_kind, 'noun') = 'noun' THEN subject ELSE subject_noun END,
        verb, lemma, preposition, passive, status, tense, verb_start, precedes, follows
    FROM events WHERE object IS NOT NULL AND NOT (passive IS TRUE AND preposition IS NULL)
) WHERE participant IS NOT NULL
  AND (coalesce(kind, 'noun') IN ('name', 'noun') OR (kind = 'pronoun' AND referent IS NOT NULL));

-- A document's story is told by its most distinctive name.
CREATE TABLE topics AS
WITH named AS (
    SELECT document_number, participant, count(*) AS uses FROM parts WHERE kind = 'name' GROUP BY ALL
), spread AS (
    SELECT *, count(*) OVER (PARTITION BY participant) AS documents FROM named WHERE uses > 1
)
SELECT document_number,
    first(participant ORDER BY round(uses * ln(1 + (SELECT count(DISTINCT document_number) FROM parts) / documents), 6) DESC, participant) AS topic
FROM spread GROUP BY ALL;

-- A name is a person's if the corpus calls it he or she, and a body's if it is common and never so.
CREATE TABLE natures AS
SELECT participant, CASE WHEN avg((word IN ('he', 'she', 'him', 'her'))::INT) >= 0.04 THEN 'person'
    WHEN count(*) >= 10 THEN 'body' ELSE 'name' END AS nature
FROM parts GROUP BY participant;

-- One row for each slot of a participant in a passage: the mention that says the most.
CREATE TABLE links AS
WITH best AS (
    SELECT *, sentence // getvariable('passage_sentences') AS passage FROM parts
    QUALIFY row_number() OVER (
        PARTITION BY document_number, passage, participant, slot
        ORDER BY status != 'asserted', sentence, other IS NULL, position, is_subject
    ) = 1
), placed AS (
    SELECT *,
        (row_number() OVER (own ORDER BY sentence, position, slot) - 1) // getvariable('max_chain') AS piece,
        bool_or(kind = 'name') OVER own AS is_named,
        bool_or(word IN ('he', 'she', 'him', 'her')) OVER own AS is_person,
        min(noun) OVER own AS filler
    FROM best WINDOW own AS (PARTITION BY document_number, passage, participant)
)
SELECT * EXCLUDE (topic, nature),
    CASE WHEN is_person THEN 'person' WHEN is_named THEN nature ELSE 'noun' END AS nature,
    hash(document_number, passage, participant, piece) AS chain,
    count(*) FILTER (status = 'asserted') OVER (PARTITION BY document_number, passage, participant, piece) - 1 AS neighbours,
    -- Fifty articles on one person, or on one person's bill, are one story.
    hash(participant, CASE WHEN NOT is_named THEN coalesce(topic, document_number::VARCHAR) END) AS story,
    row_number() OVER (ORDER BY document_number, sentence, position, is_subject) AS quote,
    -- The present tense is that of headlines and habits, and says nothing of order.
    CASE WHEN status = 'unrealised' OR tense = 'future' THEN 2 WHEN tense = 'past_perfect' THEN 0
         WHEN tense != 'present' THEN 1 END AS time
FROM placed JOIN natures USING (participant) LEFT JOIN topics USING (document_number);

CREATE VIEW happened AS FROM links WHERE status = 'asserted';

-- A step is put in the past, in the spelling that the corpus uses most.
CREATE TABLE past_forms AS
WITH listed AS (
    SELECT lemma, is_passive, unnest(split(
        CASE WHEN is_passive THEN coalesce(participle, past) ELSE past END, '/'
    )) AS verb
    FROM inflections, (VALUES (true), (false)) AS voices(is_passive) WHERE category = 'verb'
), used AS (SELECT verb, count(*) AS uses FROM mentions WHERE passive OR tense = 'past' GROUP BY ALL)
SELECT lemma, is_passive, first(verb ORDER BY uses DESC NULLS LAST, length(verb), verb) AS past
FROM listed LEFT JOIN used USING (verb) GROUP BY ALL;

-- For the court, "he was sentenced by the court" is "the court sentenced him".
CREATE TABLE worded AS
WITH voiced AS (
    SELECT *, NOT is_subject AND slot LIKE '%/subject' AS is_agent,
        passive IS TRUE AND NOT is_agent AS is_passive
    FROM happened
)
SELECT min(quote) OVER (PARTITION BY chain) AS number, slot, document_number, story, participant,
    filler, nature,
    {'quote': quote, 'verb': coalesce(past, verb), 'other': other, 'passive': is_passive,
    'is_subject': is_subject OR is_agent,
    'preposition': CASE WHEN NOT is_agent THEN preposition END} AS link
FROM voiced LEFT JOIN past_forms USING (lemma, is_passive) ORDER BY number;

-- DuckDB cannot spill the lists that it gathers, so counting.py adds the chains a batch at a time.
CREATE MACRO chains_numbered(low, high) AS TABLE
SELECT unnest(slots) AS slot, * FROM (
    SELECT number AS chain, document_number, story, participant, filler, nature,
        list(slot ORDER BY link.quote) AS slots, list(link ORDER BY link.quote) AS links
    FROM worded WHERE number >= low AND number < high GROUP BY ALL
);
CREATE TABLE gathered AS FROM chains_numbered(0, 0);
CREATE VIEW chains AS FROM gathered ORDER BY slot, chain;

-- A slot's share of the company that slots keep, among people's chains and among the others.
-- Against one share for both, whatever people do would seem to go with whatever else they do.
CREATE TABLE slots AS
WITH told AS (
    SELECT slot, (1 + ln(count(*))) * sqrt(avg(neighbours)) AS weight,
        avg((nature = 'person')::INT) AS person
    FROM happened GROUP BY slot, story
), weighed AS (
    SELECT slot, count(*) AS stories, sum((weight * person)::DECIMAL(18, 6)) AS person_weight,
        sum((weight * (1 - person))::DECIMAL(18, 6)) AS other_weight
    FROM told GROUP BY slot
)
-- In a corpus of one kind of story, its steps are everywhere, and would look like chance.
SELECT *, least(person_weight / (1 + sum(person_weight) OVER ()), 0.01) AS person_share,
    least(other_weight / (1 + sum(other_weight) OVER ()), 0.01) AS other_share,
    (person_weight + other_weight)::DOUBLE AS weight
FROM weighed ORDER BY slot;

-- When a slot was filled, if the text gives a year. A weekday is later than any year that it gives.
CREATE TABLE dates AS
WITH dated AS (
    SELECT document_number, sentence, verb_start,
        CASE WHEN regexp_full_match(object, '(1\d|20)\d\d') THEN object::INT
             WHEN regexp_full_match(object, '\w+day') THEN 9999 END AS year
    FROM mentions WHERE object_kind = 'time' AND preposition IN ('in', 'on') AND year IS NOT NULL
)
SELECT document_number, sentence // getvariable('passage_sentences') AS passage, participant, slot,
    min(year) AS year
FROM parts JOIN dated USING (document_number, sentence, verb_start) GROUP BY ALL;

-- What any one sentence says of the order of two slots: "after", or "arrested and charged".
CREATE TABLE stated AS
SELECT document_number, sentence // getvariable('passage_sentences') AS passage, participant,
    a.slot, b.slot AS other,
    sign(sum(CASE
        WHEN a.precedes = b.verb_start OR b.follows = a.verb_start THEN 1
        WHEN b.precedes = a.verb_start OR a.follows = b.verb_start THEN -1
        WHEN a.tense = b.tense AND a.status = b.status AND a.is_subject = b.is_subject
            AND a.start = b.start AND a.passive = b.passive THEN sign(b.verb_start - a.verb_start)
    END)) AS cue
FROM parts a JOIN parts b USING (document_number, sentence, participant)
WHERE a.slot != b.slot GROUP BY ALL;

-- For two slots of one chain: how many stories hold both, and which they put first. Each story
-- votes by its words and dates, by its tenses, and by what it tells first. What was only planned
-- still tells of order.
CREATE TABLE pairs AS
WITH dated AS (
    SELECT chain, story, document_number, passage, participant, slot, sentence, quote, time, year,
        neighbours, status = 'asserted' AS happened
    FROM links LEFT JOIN dates USING (document_number, passage, participant, slot)
), votes AS (
    SELECT a.slot, b.slot AS other, count(*) FILTER (a.happened AND b.happened) AS times,
        avg(1 / sqrt(greatest(1, a.neighbours))) AS weight,
        bool_or(s.slot IS NOT NULL) AS in_one_sentence,
        sign(sum(coalesce(s.cue, sign(b.year - a.year)))) AS cued,
        sign(sum(sign(b.time - a.time))) AS tensed,
        sign(sum(sign(b.quote - a.quote)) FILTER (
            abs(a.sentence - b.sentence) <= getvariable('near_sentences')
        )) AS told
    FROM dated a JOIN dated b ON a.chain = b.chain AND a.slot != b.slot
    LEFT JOIN stated s ON s.document_number = a.document_number AND s.passage = a.passage
        AND s.participant = a.participant AND s.slot = a.slot AND s.other = b.slot
    GROUP BY a.slot, b.slot, a.story
), counted AS (
    SELECT slot, other, count(*) FILTER (times > 0) AS stories,
        sum(CASE WHEN times > 0 THEN (1 + ln(times)) * weight ELSE 0 END::DECIMAL(18, 6))::DOUBLE AS observed,
        count(*) FILTER (times > 0 AND in_one_sentence) AS in_one_sentence,
        count(*) FILTER (cued > 0) AS cued_before, count(*) FILTER (cued < 0) AS cued_after,
        count(*) FILTER (tensed > 0) AS tensed_before, count(*) FILTER (tensed < 0) AS tensed_after,
        count(*) FILTER (told > 0) AS told_before, count(*) FILTER (told < 0) AS told_after
    FROM votes GROUP BY ALL HAVING count(*) > 1
)
SELECT c.*, a.person_weight * b.person_share + a.other_weight * b.other_share AS expected
FROM counted c JOIN slots a USING (slot) JOIN slots b ON b.slot = c.other ORDER BY c.slot, other;

CREATE VIEW quotes AS
SELECT quote, m.document, sentence, text, m.verb_start, m.verb_end,
    CASE WHEN is_subject THEN subject_start ELSE object_start END AS own_start,
    CASE WHEN is_subject THEN subject_end ELSE object_end END AS own_end,
    CASE WHEN is_subject THEN object_start ELSE subject_start END AS other_start,
    CASE WHEN is_subject THEN object_end ELSE subject_end END AS other_end
FROM happened JOIN mentions m USING (document_number, sentence, position)
LEFT JOIN sentences USING (document_number, sentence) ORDER BY quote;

-- Every asserted event by its lemmas, as written and with pronouns resolved.
CREATE VIEW attested AS
SELECT DISTINCT coalesce(lemma, verb) AS verb, unnest(subjects) AS subject, unnest(objects) AS object,
    coalesce(preposition, '') AS preposition, document_number
FROM (
    SELECT *,
        [coalesce(subject_lemma, subject), CASE WHEN subject_referent IS NULL THEN coalesce(subject_lemma, subject) ELSE subject_head_lemma END] AS subjects,
        [coalesce(object_lemma, object), CASE WHEN object_referent IS NULL THEN coalesce(object_lemma, object) ELSE object_head_lemma END] AS objects
    FROM mentions WHERE status = 'asserted'
) ORDER BY ALL;

CREATE TABLE lemmas AS
WITH forms AS (
    SELECT 'verb' AS kind, verb AS word, coalesce(lemma, verb) AS lemma FROM mentions
    WHERE coalesce(lemma, verb) IN (FROM verbs)
    UNION ALL
    SELECT 'noun', word, participant FROM parts WHERE coalesce(kind, 'noun') = 'noun' AND participant = noun
), counted AS (SELECT *, count(*) AS uses FROM forms GROUP BY ALL)
SELECT kind, word, first(lemma ORDER BY uses DESC, lemma) AS lemma, sum(uses)::BIGINT AS uses
FROM counted GROUP BY ALL ORDER BY kind, word;

-- Verbs that the text joins by "or" far more often than by "and": "approve or reject".
CREATE TABLE alternatives AS
WITH joined AS (
    SELECT split(unnest(regexp_extract_all(lower(text), '[a-z]+ (or|and) [a-z]+')), ' ') AS words
    FROM sentences ANTI JOIN repeated USING (document_number, sentence)
), verbs AS (FROM lemmas WHERE kind = 'verb')
SELECT least(a.lemma, b.lemma) AS verb, greatest(a.lemma, b.lemma) AS other
FROM joined JOIN verbs a ON a.word = words[1] JOIN verbs b ON b.word = words[3]
WHERE a.lemma != b.lemma
GROUP BY ALL HAVING count(*) FILTER (words[2] = 'or') > 2 + 2 * count(*) FILTER (words[2] = 'and')
ORDER BY ALL;

CREATE TABLE fillers AS
SELECT filler, avg((nature = 'person')::INT) AS person
FROM links WHERE filler IS NOT NULL GROUP BY ALL ORDER BY filler;
