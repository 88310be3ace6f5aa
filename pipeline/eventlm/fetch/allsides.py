"""AllSides: 37,547 US news articles (Baly et al. 2020).

Its repository is Apache-2.0, but the articles are their publishers'.

GitHub does not promise the same bytes for an archive twice, so the texts are what is verified.
"""

import hashlib
import json
import shutil
import tarfile
from functools import partial
from pathlib import Path, PurePosixPath

from eventlm.errors import UserError
from eventlm.fetch.cache import verified
from eventlm.fetch.download import download_url

ARCHIVE = (
    "https://github.com/ramybaly/Article-Bias-Prediction/archive/"
    "ced8111a720948e6a410e52031ace99c4e53f096.tar.gz"
)
NAME = "allsides.jsonl"
TEXTS_SHA256 = "fa20fcc3a658741e2aa13b87394999c889f240c7df9da91e48e6526e05f1d42c"


def write_allsides(folder: Path) -> None:
    shutil.copy(verified(NAME, TEXTS_SHA256, partial(_download, ARCHIVE), texts_sha256), folder)


def texts_sha256(path: Path) -> str:
    """The sha256 of the texts' own digests, sorted, so that neither ids nor order count."""
    with path.open("rb") as lines:
        try:
            texts = (json.loads(line)["text"].encode(errors="surrogatepass") for line in lines)
            digests = sorted(hashlib.sha256(text).digest() for text in texts)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(
                f'{path} is not JSON Lines with a "text" on each line. Delete it and fetch again.'
            ) from error
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _download(url: str, target: Path) -> None:
    articles = []
    download_url(url, target)  # the archive, which its articles then replace
    with tarfile.open(target, mode="r|gz") as archive:
        for member in archive:
            is_article = member.isfile() and PurePosixPath(member.name).match("data/jsons/*.json")
            if is_article and (file := archive.extractfile(member)):
                article = json.load(file)
                known = {key: article.get(key) for key in ("source", "date")}
                articles.append(
                    {"id": article["ID"], "text": article["content_original"].strip(), **known}
                )
    seen = {""}
    with target.open("w", encoding="utf-8") as output:
        for article in sorted(articles, key=lambda each: each["id"]):
            if article["text"] not in seen:
                seen.add(article["text"])
                print(json.dumps(article), file=output)
