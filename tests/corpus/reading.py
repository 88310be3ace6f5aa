from eventlm.corpus.census import Account, census_of
from eventlm.corpus.normalise import paragraphs
from eventlm.corpus.reader import read_corpus
from eventlm.corpus.settings import ReaderSettings


def documents(path, content=None, skipped=None, **options):
    """Writes `content`, if any, and reads `path`. Given a list, skips faults into it."""
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    on_error = "stop" if skipped is None else "skip"
    settings = ReaderSettings(path=str(path), on_error=on_error, **options)
    return list(read_corpus(settings, lambda record: skipped.append(record)))


def read(*arguments, **options):
    found = documents(*arguments, **options)
    return [(each.id, paragraphs(each.text)) for each in found if each.drop_reason != "stray_file"]


def census(found, max_characters=None):
    """What is kept of these documents, and the counts."""
    with census_of(found, account := Account(), max_characters) as kept:
        return list(kept), account.counted()
