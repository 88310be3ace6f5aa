"""A vector for each event and each document, by which scripts match them."""

from eventlm.extraction.engines import engine
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.scripts.index.embedding import vector_store, write_embeddings


def run(params: Params) -> None:
    tables = paths.DATA / paths.MENTIONS, paths.DATA / paths.SENTENCES
    store = vector_store(paths.checkpoints(), params.corpus.title)
    with engine(params.runtime.workers, params.runtime.scheduler) as pool:
        write_embeddings(*tables, pool, store, paths.MEANINGS)
    store.trim(params.runtime.parse_gigabytes)
